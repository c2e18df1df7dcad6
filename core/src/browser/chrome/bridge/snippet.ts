/**
 * An expression that imports the bridge and resolves to the action's text. A blocked import fails without a reason,
 * and the browser names the policy in an event a moment later.
 */
export const snippetFor = (address: string): string =>
  [
    '(async b=>{addEventListener("securitypolicyviolation",e=>b=e.disposition=="enforce"&&e.effectiveDirective);',
    `try{return await(await import("${address}")).default()}`,
    'catch{await new Promise(r=>setTimeout(r,200));',
    "return b?`UNSURE The page's content security policy (${b}) blocks the snippet. Use test without emit.`",
    ':"UNSURE Webscope refused or is out of reach: use a tab at the base URL, and a fresh emit."}})()',
  ].join('');
