import { type Readable, Transform, type Writable } from 'node:stream';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';

// The SDK closes the connection at 10 MB.
const MOST_MEGABYTES = 8;
const NEWLINE = 0x0a;

/** stdio that answers a malformed or oversized message as JSON-RPC asks, and reads on. */
export function createTransport(input: Readable, output: Writable): StdioServerTransport {
  const refuse = (code: ErrorCode, message: string) =>
    output.write(`${JSON.stringify({ jsonrpc: '2.0', id: null, error: { code, message } })}\n`);
  const lines = wholeLines(() => refuse(ErrorCode.InvalidRequest, `A message may be ${MOST_MEGABYTES} MB at most.`));
  const transport = new StdioServerTransport(input.pipe(lines), output);
  transport.onerror = (cause) =>
    cause instanceof SyntaxError
      ? refuse(ErrorCode.ParseError, 'Parse error: each line must be one JSON value.')
      : refuse(ErrorCode.InvalidRequest, 'Invalid request: not a JSON-RPC 2.0 message.');
  return transport;
}

/** Passes lines on, except blank ones and those past the limit. */
function wholeLines(onTooLong: () => void): Transform {
  let parts: Buffer[] = [];
  let size = 0;
  const fits = () => size <= MOST_MEGABYTES * 2 ** 20;
  return new Transform({
    readableObjectMode: true,
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        const fitted = fits();
        size += end - start;
        if (fits()) parts.push(chunk.subarray(start, end));
        else if (fitted) onTooLong();
        if (chunk[end - 1] === NEWLINE) {
          if (fits() && size > '\r\n'.length) this.push(Buffer.concat(parts));
          parts = [];
          size = 0;
        }
        start = end;
      }
      done();
    },
  });
}
