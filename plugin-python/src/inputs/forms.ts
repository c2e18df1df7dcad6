import { choicesOf, fieldClassOf, isSet } from '../django/fields.ts';
import { declaredIn, inherited, libraryBases, projectLineage } from '../resolve/classes.ts';
import { argument, type Class, itemsOf, type Made, numberOf, scalarOf, shortName, textOf } from '../resolve/values.ts';
import { isComputed, typeOfClass } from '../schema/column-types.ts';
import { print } from '../syntax/print.ts';
import { type InputField, type InputKind, inputKindOf } from './input.ts';

const TAKES_NO_INPUT = /^(Submit|SerializerMethod|ReadOnly|StringRelated|HyperlinkedIdentity)Field$/;
const LIMITS_ITSELF = /Choice|Related|Select|Radio|Regex|IPAddress/;
const LIMITING_VALIDATOR =
  /^(?!(Data|Input)Required$|Optional$|Length$|NumberRange$|EqualTo$|M(in|ax)(Length|Value)Validator$)/;

/** The fields that a Django form, a REST framework serializer or a WTForms form declares itself. */
export function declaredFields(cls: Class, kind: InputKind): InputField[] {
  return declaredIn(projectLineage(cls)).flatMap(({ name, value, statement, file, line }): InputField[] => {
    if (value?.kind !== 'made' || !statement?.value) return [];
    const inner = value.by.kind === 'class' && inputKindOf(value.by) ? value.by : undefined;
    const fieldClass = fieldClassOf(value) ?? (inner && 'JSONField');
    const isHidden = kind === 'serializer' && fieldClass === 'HiddenField';
    if (
      !fieldClass ||
      TAKES_NO_INPUT.test(fieldClass) ||
      isHidden ||
      isSet(value, 'read_only') ||
      isSet(value, 'disabled')
    )
      return [];
    const own = value.by.kind === 'class' && !inner ? value.by : undefined;
    // A field that is both hidden and a number, say, may give either type.
    const isMixed =
      own !== undefined &&
      new Set(libraryBases(own).flatMap((base) => typeOfClass(base.replace(/.*\./, '')) ?? [])).size > 1;
    const isCoerced = value.kwargs.has('coerce');
    const type = /File|Image/.test(fieldClass) ? 'file' : isMixed || isCoerced ? 'other' : typeOfClass(fieldClass);
    const limits = limitsOf(value);
    const isChecked = inherited(cls, `clean_${name}`) ?? inherited(cls, `validate_${name}`);
    return [
      {
        ...limits,
        ...presenceOf(value, kind, type),
        file,
        line,
        field: name,
        attribute: textOf(value.kwargs.get('source')) ?? name,
        text: print(statement.value).replace(/^(\w+\.)+/, ''),
        type,
        // Django's form field has had this default since 4.2.3.
        maxLength:
          limits.maxLength ??
          (kind === 'form' && !limits.isSizeUnknown && fieldClass === 'EmailField' ? 320 : undefined),
        bounded: limits.bounded || LIMITS_ITSELF.test(fieldClass) || Boolean(isChecked) || undefined,
        ...(isChecked && { laterCode: `${shortName(isChecked)}()` }),
        ...(hasOwnCode(value, own) && { laterCode: 'a custom rule' }),
        nested: inner && { cls: inner, many: isSet(value, 'many') },
      },
    ];
  });
}

const CONVERTS = ['process_formdata', 'pre_validate', 'to_python', 'to_internal_value', 'clean', 'validate'];

const hasOwnCode = (call: Made, own?: Class): boolean =>
  call.kwargs.has('filters') ||
  CONVERTS.some((name) => own && inherited(own, name)) ||
  validatorsOf(call).some((one) => /^(function|class)$/.test((one.kind === 'made' ? one.by : one).kind));

const validatorsOf = (call: Made) =>
  itemsOf(call.kwargs.get('validators') ?? (call.args[1]?.kind === 'list' ? call.args[1] : undefined));

/** What a field's options and validators allow. Model fields spell them as form fields do. */
export function limitsOf(
  call: Made,
): Pick<InputField, 'maxLength' | 'isSizeUnknown' | 'min' | 'max' | 'choices' | 'bounded'> {
  const validators = validatorsOf(call);
  const from = (validator: string, name: string, position: number) => {
    const found = validators.find((one) => shortName(one) === validator);
    return found?.kind === 'made' ? argument(found, name, position) : undefined;
  };
  const option = (name: string) => call.kwargs.get(name);
  const longest = option('max_length') ?? from('MaxLengthValidator', 'limit_value', 0) ?? from('Length', 'max', 1);
  const greatest = option('max_value') ?? from('MaxValueValidator', 'limit_value', 0) ?? from('NumberRange', 'max', 1);
  const isUnread = isComputed(longest) || isComputed(greatest);
  return {
    maxLength: numberOf(longest),
    ...(isUnread && { isSizeUnknown: true }),
    min: numberOf(option('min_value') ?? from('MinValueValidator', 'limit_value', 0) ?? from('NumberRange', 'min', 0)),
    max: numberOf(greatest),
    choices: choicesOf(call),
    bounded:
      isUnread ||
      call.kwargs.has('max_digits') ||
      call.kwargs.has('choices') ||
      validators.some((one) => LIMITING_VALIDATOR.test(shortName(one))),
  };
}

function presenceOf(call: Made, kind: InputKind, type: InputField['type']): Pick<InputField, 'required' | 'nullable'> {
  const required =
    kind === 'wtform'
      ? validatorsOf(call).some((one) => /Required$/.test(shortName(one)))
      : scalarOf(call.kwargs.get('required')) !== false && !call.kwargs.has('default');
  if (kind === 'serializer') return { required, nullable: isSet(call, 'allow_null') };
  // Left empty, a text field gives '' and a checkbox False; the others give None.
  const emptyIsNone =
    scalarOf(call.kwargs.get('empty_value')) === null ||
    (type !== undefined && !['string', 'boolean', 'file', 'other'].includes(type));
  return { required, nullable: !required && emptyIsNone };
}
