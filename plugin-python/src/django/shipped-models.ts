import { constant, library, type Made, type Value } from '../resolve/values.ts';

/** A field's class, and its options. */
type ShippedField = [kind: string, options?: Record<string, string | number | boolean>];
export type ShippedFields = Record<string, ShippedField>;

const text = (max_length: number, more = {}): ShippedField => ['CharField', { max_length, ...more }];
const permissions = (related_name: string): ShippedField => [
  'ManyToManyField',
  { to: 'auth.Permission', related_name },
];
const ID: ShippedField = ['AutoField', { primary_key: true }];

/** What Django's abstract users bring, by the bases that have it. */
const USER_FIELDS: [RegExp, ShippedFields][] = [
  [
    /^django\..*Abstract(Base)?User$/,
    { password: text(128), last_login: ['DateTimeField', { null: true, blank: true }] },
  ],
  [
    /^django\..*(AbstractUser|PermissionsMixin)$/,
    {
      is_superuser: ['BooleanField'],
      groups: ['ManyToManyField', { to: 'auth.Group', related_name: 'user_set' }],
      user_permissions: permissions('user_set'),
    },
  ],
  [
    /^django\..*AbstractUser$/,
    {
      username: text(150, { unique: true }),
      first_name: text(150, { blank: true }),
      last_name: text(150, { blank: true }),
      email: ['EmailField', { blank: true }],
      is_staff: ['BooleanField'],
      is_active: ['BooleanField'],
      date_joined: ['DateTimeField'],
    },
  ],
];

const TAG = {
  name: text(100, { unique: true }),
  slug: ['SlugField', { max_length: 100, unique: true }],
} satisfies ShippedFields;
const TAGGED: ShippedFields = {
  content_type: ['ForeignKey', { to: 'contenttypes.ContentType', on_delete: 'CASCADE', related_name: '+' }],
  object_id: ['IntegerField'],
};

/** What the abstract models of libraries bring. */
export const INHERITED_FIELDS: [RegExp, ShippedFields][] = [
  ...USER_FIELDS,
  [/^taggit\.models\.TagBase$/, TAG],
  [/^taggit\.models\.GenericTaggedItemBase$/, TAGGED],
  [
    /^(django_extensions\.db|model_utils)\.models\.TimeStampedModel$/,
    { created: ['DateTimeField', { editable: false }], modified: ['DateTimeField', { editable: false }] },
  ],
];

/** Where an app that is not in `django.contrib` is installed from. */
export const PACKAGES: Record<string, string> = { taggit: 'taggit', authtoken: 'rest_framework.authtoken' };

/** The models that come with Django and its commonest companions, as `app.Model`, each with its table. */
export const shippedModels = (user: string): Record<string, [table: string, fields: ShippedFields]> => ({
  'contenttypes.ContentType': ['django_content_type', { id: ID, app_label: text(100), model: text(100) }],
  'auth.Permission': [
    'auth_permission',
    {
      id: ID,
      name: text(255),
      content_type: ['ForeignKey', { to: 'contenttypes.ContentType', on_delete: 'CASCADE' }],
      codename: text(100),
    },
  ],
  'auth.Group': ['auth_group', { id: ID, name: text(150, { unique: true }), permissions: permissions('group_set') }],
  'auth.User': ['auth_user', Object.assign({ id: ID }, ...USER_FIELDS.map(([, fields]) => fields))],
  'admin.LogEntry': [
    'django_admin_log',
    {
      id: ID,
      action_time: ['DateTimeField'],
      user: ['ForeignKey', { to: user, on_delete: 'CASCADE' }],
      content_type: ['ForeignKey', { to: 'contenttypes.ContentType', on_delete: 'SET_NULL', null: true }],
      object_id: ['TextField', { null: true }],
      object_repr: text(200),
      action_flag: ['PositiveSmallIntegerField'],
      change_message: ['TextField'],
    },
  ],
  'sessions.Session': [
    'django_session',
    { session_key: text(40, { primary_key: true }), session_data: ['TextField'], expire_date: ['DateTimeField'] },
  ],
  'taggit.Tag': ['taggit_tag', { id: ID, ...TAG }],
  'taggit.TaggedItem': [
    'taggit_taggeditem',
    { id: ID, ...TAGGED, tag: ['ForeignKey', { to: 'taggit.Tag', on_delete: 'CASCADE' }] },
  ],
  'authtoken.Token': [
    'authtoken_token',
    {
      key: text(40, { primary_key: true }),
      user: ['OneToOneField', { to: user, on_delete: 'CASCADE', related_name: 'auth_token' }],
      created: ['DateTimeField', { auto_now_add: true }],
    },
  ],
  'sites.Site': ['django_site', { id: ID, domain: text(100, { unique: true }), name: text(50) }],
});

/** The fields as if a class at this place had declared them. */
export const declareFields = (fields: ShippedFields, file: string, line: number) =>
  Object.entries(fields).map(([name, [kind, options = {}]]) => {
    const kwargs = Object.entries(options).map(([key, given]): [string, Value] => [
      key,
      key === 'on_delete' ? library(`django.db.models.${given}`) : constant(given),
    ]);
    const by = library(`django.db.models.${kind}`);
    const value: Made = {
      kind: 'made',
      by,
      args: [],
      kwargs: new Map(kwargs),
      attributes: new Map(),
      calls: [],
      file,
      line,
    };
    return { name, value, file, line };
  });
