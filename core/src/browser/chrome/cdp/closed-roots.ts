import type { World } from './worlds.ts';

const objectGroup = 'webscope-closed-roots';

/** Hands a frame's closed shadow roots to the page script. */
export async function revealClosedRoots({ session, uniqueContextId, contextId }: World): Promise<void> {
  const expression = '((hosts) => hosts.length > 0 && hosts)(webscope.possibleHosts())';
  const { objectId: list } = (await session.send('Runtime.evaluate', { expression, uniqueContextId, objectGroup }))
    .result;
  if (!list) return;
  const { result } = await session.send('Runtime.getProperties', { objectId: list, ownProperties: true });
  const reveal = async (objectId: string) => {
    const { node } = await session.send('DOM.describeNode', { objectId, depth: 0, pierce: true });
    const { backendNodeId } = node.shadowRoots?.find(({ shadowRootType }) => shadowRootType === 'closed') ?? {};
    if (!backendNodeId) return;
    const { object } = await session.send('DOM.resolveNode', {
      backendNodeId,
      executionContextId: contextId,
      objectGroup,
    });
    const functionDeclaration = 'function () { webscope.adoptRoot(this); }';
    await session.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration });
  };
  await Promise.allSettled(result.flatMap(({ value }) => (value?.objectId ? reveal(value.objectId) : [])));
  session.post('Runtime.releaseObjectGroup', { objectGroup });
}
