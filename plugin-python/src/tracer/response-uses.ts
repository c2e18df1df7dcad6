import type { PythonContext } from '../options.ts';
import { readAnnotation } from '../resolve/annotations.ts';
import { loadHandlers } from './handlers.ts';
import { entityIn, itemOf } from './shapes.ts';
import type { Trace } from './trace.ts';
import { loadTracer } from './tracer.ts';
import { Walk } from './walk.ts';

/** FastAPI and Ninja read each field of a response's model from the rows that the handler returns. */
export async function noteResponseUses(context: PythonContext, notes: Trace): Promise<void> {
  const tracer = await context.cached(loadTracer);
  for (const { func, returns } of (await context.cached(loadHandlers)).flatMap(({ own }) => own)) {
    const entity = entityIn(returns) ?? entityIn(itemOf(returns));
    if (!func || !entity) continue;
    const options = func.node.decorators.flatMap((node) => (node.kind === 'call' ? node.args : []));
    const hint =
      options.find(({ name }) => name === 'response_model' || name === 'response')?.value ?? func.node.returns;
    // Ninja's may be by status: `{200: Order, 404: Error}`.
    const success = hint?.kind === 'dict' ? hint.entries[0]?.value : hint;
    const model = success && readAnnotation(success, func.scope).type;
    if (model?.kind !== 'class' || model === entity.source) continue;
    new Walk(tracer, func.scope, notes).readAll(entity, model);
  }
}
