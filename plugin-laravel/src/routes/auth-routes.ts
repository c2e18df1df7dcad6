import { type Invocation, PhpArray, plain, truthOf } from '../evaluate/values.ts';
import { noAttributes } from './attributes.ts';
import type { Router } from './router.ts';

/** What `Auth::routes()` of laravel/ui declares: option, method, path, action and name. */
const AUTH_ROUTES = [
  ['login', 'get', 'login', 'Login@showLoginForm', 'login'],
  ['login', 'post', 'login', 'Login@login', ''],
  ['logout', 'post', 'logout', 'Login@logout', 'logout'],
  ['register', 'get', 'register', 'Register@showRegistrationForm', 'register'],
  ['register', 'post', 'register', 'Register@register', ''],
  ['reset', 'get', 'password/reset', 'ForgotPassword@showLinkRequestForm', 'password.request'],
  ['reset', 'post', 'password/email', 'ForgotPassword@sendResetLinkEmail', 'password.email'],
  ['reset', 'get', 'password/reset/{token}', 'ResetPassword@showResetForm', 'password.reset'],
  ['reset', 'post', 'password/reset', 'ResetPassword@reset', 'password.update'],
  ['confirm', 'get', 'password/confirm', 'ConfirmPassword@showConfirmForm', 'password.confirm'],
  ['confirm', 'post', 'password/confirm', 'ConfirmPassword@confirm', ''],
  ['verify', 'get', 'email/verify', 'Verification@show', 'verification.notice'],
  ['verify', 'get', 'email/verify/{id}/{hash}', 'Verification@verify', 'verification.verify'],
  ['verify', 'post', 'email/resend', 'Verification@resend', 'verification.resend'],
] as const;

export function declareAuthRoutes(router: Router, { args: [options], at }: Invocation, hasConfirm: boolean): void {
  for (const [option, method, path, action, name] of AUTH_ROUTES) {
    const chosen = plain(options instanceof PhpArray ? options.get(option) : undefined);
    const byDefault = option === 'confirm' ? hasConfirm : option !== 'verify';
    if (!(chosen === undefined ? byDefault : (truthOf(chosen) ?? true))) continue;
    const [controller, handler = ''] = action.split('@');
    const className = `App\\Http\\Controllers\\Auth\\${controller}Controller`;
    router.addBuiltIn(
      { ...noAttributes(), name },
      [method],
      path,
      { kind: 'controller', class: className, method: handler },
      at,
    );
  }
}
