import { type Readable, Transform, type Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { IdFinder } from './id-finder.ts';

// The SDK closes the connection at 10 MB.
const MOST_MEGABYTES = 8;
const NEWLINE = 0x0a;

/** stdio that answers a malformed or oversized message as JSON-RPC asks, and reads on. */
export function createTransport(input: Readable, output: Writable): StdioServerTransport {
  const refuse = (code: ErrorCode, message: string, id: RequestId | null = null) =>
    output.write(`${JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } })}\n`);
  const lines = wholeLines((id) =>
    refuse(ErrorCode.InvalidRequest, `A message may be ${MOST_MEGABYTES} MB at most.`, id),
  );
  const transport = new StdioServerTransport(input.pipe(lines), output);
  transport.onerror = (cause) =>
    cause instanceof SyntaxError
      ? refuse(ErrorCode.ParseError, 'Parse error: each line must be one JSON value.')
      : refuse(ErrorCode.InvalidRequest, 'Invalid request: not a JSON-RPC 2.0 message.');
  return transport;
}

/** Passes lines on, except blank ones and those past the limit. */
function wholeLines(onTooLong: (id: RequestId | null) => void): Transform {
  let parts: Buffer[] = [];
  let size = 0;
  let tooLong: IdFinder | undefined;
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        size += end - start;
        parts.push(chunk.subarray(start, end));
        if (size > MOST_MEGABYTES * 2 ** 20) {
          tooLong ??= new IdFinder();
          for (const part of parts.splice(0)) tooLong.read(part);
        }
        if (chunk[end - 1] === NEWLINE) {
          if (tooLong) onTooLong(tooLong.id());
          else if (size > '\r\n'.length) this.push(Buffer.concat(parts));
          [parts, size, tooLong] = [[], 0, undefined];
        }
        start = end;
      }
      done();
    },
  });
}
