// A connection is written to disk with the place of each secret, such as DB_PASSWORD of .env, and never its value.
import type { Connection } from '../../api/facts/index.ts';
import { secretsOfEnvironment } from '../../api/secrets/mask.ts';
import { mayNameASecret } from '../../api/secrets/names.ts';
import type { Statement } from '../provide.ts';
import type { Inputs } from './memory.ts';
import type { Witness } from './witness.ts';

/** `part` is 0 for the whole value. The others are the secrets inside it, such as the password of a URL. */
interface Reference {
  question: string;
  name: string;
  part: number;
}

type Connections = Statement<'connection'>;
type Dotenvs = Map<string, Record<string, string>>;

const partsOf = (name: string, value = ''): string[] => [value, ...secretsOfEnvironment({ [name]: value })];

/** Nothing, if a secret is in no .env file: it is written in the code, or computed. */
export async function withReferences(witness: Witness, stated: Connections, inputs: Inputs) {
  const dotenvs = await readAgain(witness, inputs);
  if (!dotenvs) return undefined;
  const places = [...dotenvs].flatMap(([question, variables]) =>
    Object.entries(variables).flatMap(([name, whole]) =>
      partsOf(name, whole).map((value, part) => ({ value, reference: { question, name, part } })),
    ),
  );
  let holdsSecret = false;
  const stored = mapSettings(stated, (name, value) => {
    if (typeof value !== 'string' || value === '') return value;
    const same = places.filter((place) => place.value === value).map(({ reference }) => reference);
    // The place of an equal value, as the user's name may be, would give the password away.
    const reference =
      same.find((one) => one.name === name) ?? same.find((one) => one.part > 0 || mayNameASecret(one.name));
    const isComposed = places.some((place) => place.reference.name === name);
    holdsSecret ||= !reference && (name === 'password' || isComposed || partsOf(name, value).length > 1);
    return reference ?? value;
  });
  return holdsSecret ? undefined : stored;
}

/** Nothing, if a .env file has changed. */
export async function withValues(witness: Witness, stored: Connections, inputs: Inputs) {
  const dotenvs = await readAgain(witness, inputs);
  if (!dotenvs) return undefined;
  return mapSettings(stored, (_, value) => {
    if (!value || typeof value !== 'object') return value;
    const { question, name, part } = value as Reference;
    return partsOf(name, dotenvs.get(question)?.[name])[part];
  });
}

async function readAgain(witness: Witness, { readings }: Inputs): Promise<Dotenvs | undefined> {
  const dotenvs: Dotenvs = new Map();
  for (const [question, { stamp }] of readings) {
    if (!question.startsWith('["dotenv"')) continue;
    const now = await witness.ask(JSON.parse(question), true);
    if (now.stamp !== stamp) return undefined;
    dotenvs.set(question, Object(now.answer));
  }
  return dotenvs;
}

function mapSettings({ facts, gaps }: Connections, change: (name: string, value: unknown) => unknown): Connections {
  const changed = (settings: object) =>
    Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, change(name, value)]));
  const map = ({ password, variables, parameters, ...rest }: Connection) => ({
    ...rest,
    ...(password !== undefined && changed({ password })),
    ...(variables && { variables: changed(variables) }),
    ...(parameters && { parameters: changed(parameters) }),
  });
  return { facts: facts.map(map) as Connection[], gaps };
}
