import { ROW_HEIGHT } from './diagram.ts';

export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --panel: #f5f6f8; --text: #1c2128; --soft: #59636e; --line: #c5ccd4;
  --accent: #0b5cd5; --good: #12703a; --bad: #b4231b; }
@media (prefers-color-scheme: dark) {
  :root { --page: #12161c; --panel: #1b212a; --text: #e6eaf0; --soft: #9ba6b3; --line: #3d4754;
    --accent: #74aeff; --good: #62d48b; --bad: #ff8d85; }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { margin: 0; display: grid; grid-template-columns: 20rem minmax(0, 1fr); height: 100vh;
  font: 14px/1.4 system-ui, sans-serif; background: var(--page); color: var(--text); }
a { color: inherit; text-decoration: none; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
nav { display: flex; flex-direction: column; gap: 8px; min-height: 0; padding: 16px 12px 0; background: var(--panel);
  border-right: 1px solid var(--line); }
nav h1 { margin: 0; font-size: 18px; }
::placeholder { color: var(--soft); }
nav input { padding: 8px; font: inherit; background: var(--page); border: 1px solid var(--line); border-radius: 6px; }
#index, main { overflow: auto; }
#index a { display: block; padding: 3px 6px; border-radius: 4px; overflow-wrap: anywhere; }
#index a:hover, #index a[aria-current] { background: var(--page); color: var(--accent); }
summary, h3 { margin: 0; padding: 8px 0; color: var(--soft); font-size: 12px; font-weight: 600; line-height: 16px;
  letter-spacing: .04em; text-transform: uppercase; }
main { padding: 16px 24px; }
section { display: none; outline: none !important; scroll-margin-top: 16px; }
section:target, main:not(:has(:target)) #summary { display: block; }
h2 { margin: 0 0 4px; font-size: 20px; overflow-wrap: anywhere; }
p, ul { margin: 0 0 12px; overflow-wrap: anywhere; }
ul { padding-left: 18px; }
li a { color: var(--accent); text-decoration: underline; }
small, code, .none { color: var(--soft); font-size: 12px; }
i { float: right; margin-left: 4px; padding: 0 6px; border: 1px solid; border-radius: 9px; font-size: 11px; font-style: normal; }
.good { color: var(--good); }
.bad { color: var(--bad); }
.diagram { display: grid; grid-template-columns: minmax(9rem, 3fr) 64px minmax(14rem, 5fr) 64px minmax(8rem, 2fr); }
.diagram svg { margin-top: 32px; }
path { fill: none; stroke: var(--line); stroke-width: 1; }
path.lit { stroke: var(--accent); stroke-width: 2.5; }
.box { display: grid; align-content: center; height: ${ROW_HEIGHT - 8}px; margin-bottom: 8px; padding: 0 10px;
  background: var(--panel); border: 1px solid var(--line); border-radius: 6px; }
.box > * { min-width: 0; }
.box b, .box small { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.box small:last-child { direction: rtl; text-align: left; }
.box.current, .box:hover { border-color: var(--accent); }
@media (max-width: 760px) { body { grid-template: 40vh minmax(0, 1fr) / minmax(0, 1fr); } }
`;
