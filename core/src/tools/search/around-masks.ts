// Which files a regex could match once their secrets are masked, worked out from the regex alone.

/** A wildcard, a negated class or a boundary: what can match a mask where it would not match the secret. */
const MAY_MATCH_A_MASK = /^\.$|\[\^|\[:\^|\\[BDPSUWbpux<>]|[^\0-~]/;
const BOUNDARY = /^\\[bB<>]/;
const ATOM =
  /(\\[bpPxuU]\{[^}]*\}|\\[pP].|\\x..|\\u.{4}|\\U.{8}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|.)((?:[*+?]|\{[\d, ]+\})*)/gsu;
/** A class inside a class, and the flag under which spaces and `#` are no text. */
const NOT_FOLLOWED = /\[(?:\\.|[^\]\\])*\[(?!:)|\(\?[a-zA-Z]*x/;
const ANY_BYTES = '(?-u:.)*';

/**
 * A regex that matches a line wherever `query` matches the line's masked text: each part that could match a mask takes
 * anything. Nothing when there is no such part, since `query` itself then does.
 */
export function aroundMasks(query: string): string | undefined {
  if (NOT_FOLLOWED.test(query)) return '^';
  const loosened = query.replace(ATOM, (whole, atom: string) => {
    if (!MAY_MATCH_A_MASK.test(atom)) return whole;
    return BOUNDARY.test(atom) ? '(?:)' : ANY_BYTES;
  });
  return loosened === query ? undefined : loosened;
}
