import { z } from 'zod';
import { unknownName } from '../api/nearest.ts';
import { validate } from '../config/validate.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** The schema in the narrow form that every client accepts: inline, with `items` on each array. */
export function inputSchemaOf(input: z.ZodObject): JsonSchema & { type: 'object' } {
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    reused: 'inline',
    cycles: 'throw',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      if (jsonSchema.type === 'array') jsonSchema.items ||= {};
      delete jsonSchema.prefixItems;
      delete jsonSchema.propertyNames;
      // zod spells out the safe range of every integer, at twenty tokens each.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return { ...schema, type: 'object' };
}

const schemas = new WeakMap<z.ZodObject, JsonSchema>();

export function parseArguments<Input extends z.ZodObject>(
  tool: string,
  input: Input,
  given: Record<string, unknown>,
): z.output<Input> {
  const schema = schemas.get(input) ?? inputSchemaOf(input);
  schemas.set(input, schema);
  const properties = schema.properties ?? {};
  const coerced: Record<string, unknown> = {};
  // Some clients send null for an argument that they leave out.
  for (const [name, value] of Object.entries(given).filter(([, value]) => value !== null && value !== undefined)) {
    // Ignoring a misspelt `path` would answer a different question.
    if (!Object.hasOwn(properties, name))
      throw new Error(unknownName(`${tool} argument`, name, Object.keys(properties)));
    coerced[name] = coerce(value, Object(properties[name]));
  }
  return validate(input, coerced, `Wrong arguments for ${tool}`);
}

/** Clients send lists, objects and numbers as text, and text as numbers. */
function coerce(value: unknown, { type, items }: JsonSchema): unknown {
  // Such a number was rounded when it was parsed, and its text would name another record.
  if (type === 'string' && Number.isInteger(value) && !Number.isSafeInteger(value)) return value;
  if (type === 'string') return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  if (type === undefined) return value;
  const parsed = typeof value === 'string' ? fromJson(value) : value;
  if (type !== 'array') return parsed;
  if (Array.isArray(parsed)) return parsed.map((item) => coerce(item, Object(items)));
  if (parsed === '') return [];
  // Text that opens like a list and is not one should fail as such, not pass as a single item.
  if (typeof parsed === 'string' && parsed.trimStart().startsWith('[')) return parsed;
  return [coerce(typeof parsed === 'object' ? parsed : value, Object(items))];
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
