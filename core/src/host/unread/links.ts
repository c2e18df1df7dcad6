import type { Gap } from '../../api/facts/index.ts';
import { isIn } from '../../project/folders.ts';
import { describeLink, type Link, withoutIgnored } from '../../project/links.ts';
import type { Project } from '../../project/project.ts';

const CODE = /\.(php|py|rb|go|rs|java|cs|[cm]?[jt]sx?|vue|svelte|astro|html|jinja2?|j2|twig)$/;
const MARKDOWN_PAGE = /(^|\/)(pages|content)\/.*\.mdx?$/;

/** The links that may lead to code. Its place decides what a file means, so one that is read elsewhere counts too. */
export async function unreadLinks({ root, survey: { links, files } }: Project): Promise<Gap[]> {
  const isSource = (file: string) => CODE.test(file) || MARKDOWN_PAGE.test(file);
  const mayHoldSource = ({ path, isFolder, target }: Link) => {
    if (!isFolder) return isSource(path);
    const behind = files.filter((file) => target && isIn(target, file));
    return behind.length === 0 || behind.some((file) => isSource(`${path}/${file}`));
  };
  const shown = await withoutIgnored(root, links.filter(mayHoldSource));
  return shown.map((link) => ({ file: link.path, line: 1, reason: describeLink(link), within: '.' }));
}
