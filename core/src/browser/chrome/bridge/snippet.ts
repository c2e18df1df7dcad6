import { WAITS } from '../../page/waits.ts';

const OUT_OF_REACH = '"UNSURE Webscope refused or is out of reach: use a tab at the base URL, and a fresh emit."';
const NO_LOCAL_ACCESS =
  '"UNSURE Local Network Access keeps this site from Webscope on 127.0.0.1. Allow it in Chrome\'s prompt or the site\'s settings (https only) and evaluate again, or use test without emit."';

/**
 * An expression that imports the bridge and resolves to the action's text. A blocked import fails without a reason,
 * and the browser names the policy in an event a moment later. From a site on another machine the import also needs
 * the user's permission, and hangs for as long as Chrome asks for it.
 */
export function snippetFor(address: string, { isRemote }: { isRemote: boolean }): string {
  const imported = `import("${address}")`;
  // The permission has had the first name since Chrome 145.
  const ask = (name: string) => `navigator.permissions.query({name:"${name}"})`;
  const isBarred = `await ${ask('loopback-network')}.catch(_=>${ask('local-network-access')}).then(p=>p.state!="granted",_=>0)`;
  return [
    '(async b=>{addEventListener("securitypolicyviolation",e=>b=e.disposition=="enforce"&&e.effectiveDirective);',
    `try{return await(await ${isRemote ? `Promise.race([${imported},new Promise((_,n)=>setTimeout(n,${WAITS.snippetImport}))])` : imported}).default()}`,
    `catch{await new Promise(r=>setTimeout(r,${WAITS.policyViolation}));`,
    "return b?`UNSURE The page's content security policy (${b}) blocks the snippet. Use test without emit.`",
    `:${isRemote ? `${isBarred}?${NO_LOCAL_ACCESS}:` : ''}${OUT_OF_REACH}}})()`,
  ].join('');
}
