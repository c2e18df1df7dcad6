/** What `crud` enters on the fixture's sound screen. */
export const INVOICE = {
  open: 'New invoice',
  fields: {
    Number: 'ZZ_E2E-1',
    Customer: 'Harbour Books',
    'Due date': '2025-06-30',
    Urgent: true,
    Description: 'Shelves',
    Quantity: 3,
    'Unit price': 19.95,
  },
  edit: { Notes: 'Leave at the door', Quantity: 4 },
};

/** What `crud` enters on the screen with planted defects. */
export const ORDER = {
  open: 'New order',
  fields: {
    Reference: 'ZZ_E2E-2',
    Contact: 'Goods entrance, second floor',
    Weight: 12.34,
    'Delivery note': 'Ring twice',
    Product: 'Crates',
    Quantity: 2,
  },
  edit: { Product: 'Boxes' },
};
