// Sent to the page as text, so the function may name nothing outside itself.

/** How surely a name is that of a CSRF token, on any stack. `isHidden` is for what the page holds, and no person enters. */
export function csrfOdds(name: string, isHidden: boolean): 'named' | 'reserved' | 'likely' | 'possible' | undefined {
  // A `csrf-param` or `_csrf_header` holds only the token's name.
  if (/[cx]srf(?!.*(param|header))/i.test(name)) return 'named';
  // A leading underscore marks a field as the framework's own.
  if (/^_.*token$/i.test(name)) return 'reserved';
  if (/forgery|authenticity|(?<!csp.)nonce|(form|verification|request)[_-]?token/i.test(name)) return 'likely';
  // It may be meant for something else, as a `reset_token` is, so it counts only where there is no other.
  return isHidden && /[_-]token$/i.test(name) ? 'possible' : undefined;
}
