import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from '@babel/parser';
import type { Node, TSInterfaceDeclaration, TSPropertySignature, TSTypeAliasDeclaration } from '@babel/types';

type Declaration = TSInterfaceDeclaration | TSTypeAliasDeclaration;
type Schema = Record<string, unknown>;

const FOLDER = 'core/src/api/facts';
const PAGE = 'docs/facts.md';
const INTRODUCTION = `# Facts

What a [pack](packs.md#facts) states, field by field. A \`?\` marks a field that may be left out. The build writes this
page, and the schemas that the host checks facts against, from the types that \`webscope/plugin\` exports.`;

/** What the comments of `Location` say, and no type can. */
const LOCATION: Schema = {
  type: 'object',
  properties: {
    file: { type: 'string', pattern: String.raw`^(?!([A-Za-z]:)?[/\\])` },
    line: { type: 'integer', minimum: 0 },
  },
  required: ['file', 'line'],
};

/** The types of the facts are their one description: this derives the host's schemas and the reference from them. */
export function writeFactShapes(): void {
  const source = readdirSync(FOLDER)
    .map((file) => readFileSync(`${FOLDER}/${file}`, 'utf8').replace(/^import [^;]*;/gm, ''))
    .join('\n');
  const declared = new Map<string, Declaration>();
  for (const statement of parse(source, { sourceType: 'module', plugins: ['typescript'] }).program.body) {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : undefined;
    if (node?.type !== 'TSInterfaceDeclaration' && node?.type !== 'TSTypeAliasDeclaration') continue;
    declared.set(node.id.name, { ...node, leadingComments: statement.leadingComments });
  }
  const textOf = (node: Node) => source.slice(node.start ?? 0, node.end ?? 0).replace(/\s+/g, ' ');
  /** In the order in which the kinds lead to them. */
  const used = new Set<string>();

  function named(name: string): Schema {
    const node = declared.get(name);
    if (!node) return {};
    used.add(name);
    if (name === 'Location') return LOCATION;
    if (node.type === 'TSTypeAliasDeclaration') return schemaOf(node.typeAnnotation);
    return joined([...(node.extends ?? []).map((base) => named(textOf(base))), schemaOf(node.body)]);
  }

  /** A type that JSON Schema cannot express, such as `RegExp`, admits any value. */
  function schemaOf(node: Node): Schema {
    switch (node.type) {
      case 'TSStringKeyword':
      case 'TSNumberKeyword':
      case 'TSBooleanKeyword':
      case 'TSNullKeyword':
        return { type: textOf(node) };
      case 'TSLiteralType':
        return 'value' in node.literal ? { enum: [node.literal.value] } : {};
      case 'TSParenthesizedType':
        return schemaOf(node.typeAnnotation);
      case 'TSArrayType':
        return { type: 'array', items: schemaOf(node.elementType) };
      case 'TSIntersectionType':
        return joined(node.types.map(schemaOf));
      case 'TSUnionType': {
        const anyOf = node.types.map(schemaOf);
        return anyOf.every((one) => one.enum) ? { enum: anyOf.flatMap((one) => one.enum) } : { anyOf };
      }
      case 'TSTypeReference': {
        const values = textOf(node.typeName) === 'Record' && node.typeParameters?.params[1];
        return values ? { type: 'object', additionalProperties: schemaOf(values) } : named(textOf(node));
      }
      case 'TSInterfaceBody':
      case 'TSTypeLiteral': {
        const fields = fieldsOf(node.type === 'TSTypeLiteral' ? node.members : node.body);
        return {
          type: 'object',
          properties: Object.fromEntries(fields.map((field) => [textOf(field.key), schemaOf(typeOf(field))])),
          required: fields.filter(({ optional }) => !optional).map(({ key }) => textOf(key)),
        };
      }
      default:
        return {};
    }
  }

  function section(name: string, kind?: string): string {
    const node = declared.get(name) as Declaration;
    const lead = [kind && `The kind \`${kind}\`.`, commentOf(node)];
    const paragraph = (more?: string) => `## ${name}\n\n${[...lead, more].filter(Boolean).join(' ')}`.trim();
    if (node.type === 'TSTypeAliasDeclaration')
      return paragraph(`\`${textOf(node.typeAnnotation).replace(/^\| /, '')}\``);
    const rows = fieldsOf(node.body.body).map((field) => {
      const cells = [
        `\`${textOf(field.key)}${field.optional ? '?' : ''}\``,
        `\`${textOf(typeOf(field))}\``,
        commentOf(field),
      ];
      return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
    });
    const bases = node.extends
      ?.map(textOf)
      .map((base) => `It has the fields of [${base}](#${base.toLowerCase()}) too.`);
    return [`${paragraph(bases?.join(' '))}\n`, '| Field | Type | Means |', '|---|---|---|', ...rows].join('\n');
  }

  const kinds = fieldsOf((declared.get('Facts') as TSInterfaceDeclaration).body.body).map(
    (field) => [textOf(field.key), textOf(typeOf(field))] as const,
  );
  const gap = named('Gap');
  const schemas = { ...Object.fromEntries(kinds.map(([kind, type]) => [kind, named(type)])), gap };
  writeFileSync('dist/fact-shapes.json', JSON.stringify(schemas));
  const sections = [...used].map((name) => section(name, kinds.find(([, type]) => type === name)?.[0]));
  writeFileSync(PAGE, `${[INTRODUCTION, ...sections].join('\n\n')}\n`);
}

const fieldsOf = (members: Node[]) => members.filter((member) => member.type === 'TSPropertySignature');

const typeOf = (field: TSPropertySignature): Node => field.typeAnnotation?.typeAnnotation ?? field;

const commentOf = ({ leadingComments }: Node): string =>
  (leadingComments?.at(-1)?.value ?? '').replace(/^\*|\s*\n\s*\*?\s*/g, ' ').trim();

const joined = (objects: Schema[]): Schema => ({
  type: 'object',
  properties: Object.assign({}, ...objects.map(({ properties }) => properties)),
  required: objects.flatMap(({ required = [] }) => required),
});
