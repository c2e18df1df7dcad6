// A flow refers to a secret as "env:NAME", or as "{env:NAME}" inside longer text.

/** A copy of JSON data with each text changed. `key` is the name that the text stands under. */
export function mapTexts<Data>(data: Data, change: (text: string, key: string) => string, key = ''): Data {
  if (typeof data === 'string') return change(data, key) as Data;
  // A password of digits may have come as a number. Webscope's own numbers are no secrets.
  if (typeof data === 'number' && key !== 'status' && key !== 'timeout') {
    const changed = change(String(data), key);
    return changed === String(data) ? data : (changed as Data);
  }
  if (Array.isArray(data)) return data.map((item) => mapTexts(item, change, key)) as Data;
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(Object.entries(data).map(([name, item]) => [name, mapTexts(item, change, name)])) as Data;
}

/** Puts the values in. A reference to any other name stays text. */
export const withValues = <Data>(data: Data, values: Map<string, string>): Data =>
  mapTexts(data, (text) =>
    text.replace(/^env:(\w+)$|(=?)\{env:(\w+)\}/g, (reference, whole, equals, inner) => {
      const value = values.get(whole ?? inner);
      if (value === undefined) return reference;
      return equals ? `=${encodeURIComponent(value)}` : value;
    }),
  );
