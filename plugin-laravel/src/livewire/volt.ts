import type { Template } from '../blade/templates.ts';
import type { Attribute, Call, Fn, Node, PhpClass } from '../php/ast.ts';
import { emptyClass } from '../php/read-class.ts';
import { classNamedBy, itemsOf, stringOf } from '../php/walk.ts';

/** The class that Volt's functions declare: `state([…]); $save = function () {…};`. */
export function voltClass({ file, body }: Template): PhpClass {
  const declared: PhpClass = { ...emptyClass(file, 1), parent: 'Livewire\\Volt\\Component' };
  const addMethod = (name: string, node: Node | undefined, extra: Partial<Fn> = {}) => {
    if (node?.kind === 'closure') declared.methods.set(name.toLowerCase(), { ...node.fn, name, ...extra });
  };
  const attribute = (name: string, args: Node[] = []): Attribute[] => [{ name, args, line: 1 }];

  for (const statement of body.kind === 'block' ? body.body : []) {
    if (statement.kind === 'assign' && statement.target.kind === 'variable') {
      const { target, value } = statement;
      const wrapper = value.kind === 'call' ? firstCall(value) : undefined;
      if (!wrapper) addMethod(target.name, value);
      else if (/^(action|computed|protect)$/.test(wrapper.name))
        addMethod(target.name, wrapper.args[0], {
          isHidden: wrapper.name === 'protect',
          attributes: wrapper.name === 'computed' ? attribute('Computed') : [],
        });
    }
    if (statement.kind !== 'call') continue;
    const { name, args, line } = firstCall(statement);
    const [first, second] = args;
    const entries = entriesOf(args);
    if (name === 'state') for (const [key, value] of entries) declared.properties.set(key, { value, line });
    else if (name === 'form')
      declared.properties.set(stringOf(second) ?? 'form', { type: { name: classNamedBy(first) ?? '' }, line });
    else if (name === 'uses') declared.traits.push(...itemsOf(first).flatMap((each) => classNamedBy(each) ?? []));
    else if (name === 'layout') declared.attributes.push(...attribute('Layout', args));
    else if (name === 'on')
      for (const [event, value] of entries)
        addMethod(`on:${event}`, value, { attributes: attribute('On', [{ kind: 'literal', value: event, line }]) });
    else if (name === 'updated' || name === 'updating')
      for (const [key, value] of entries) addMethod(name + key.replace(/^./, (letter) => letter.toUpperCase()), value);
    else if (first?.kind === 'closure' && /^(mount|boot|booted|hydrate|with|rules)$/.test(name)) addMethod(name, first);
    else if (name === 'rules') {
      const items = entries.map(([key, value]) => ({
        key: literal(key, line),
        value: value ?? literal('', line),
        line,
      }));
      declared.properties.set(name, {
        value: first?.kind === 'array' ? first : { kind: 'array', items },
        line,
        isHidden: true,
      });
    }
  }
  return declared;
}

const literal = (value: string, line: number): Node => ({ kind: 'literal', value, line });

const firstCall = (call: Call): Call => (call.receiver?.kind === 'call' ? firstCall(call.receiver) : call);

/** `(['a' => 1, 'b'])`, `(a: 1)` and `('a')`. */
const entriesOf = (args: Node[]): [string, Node | undefined][] =>
  args.flatMap((arg): [string, Node | undefined][] => {
    if (arg.kind === 'named') return [[arg.name, arg.value]];
    return (arg.kind === 'array' ? arg.items : [{ key: undefined, value: arg }]).flatMap(({ key, value }) => {
      const name = stringOf(key ?? value);
      return name ? [[name, key && value]] : [];
    });
  });
