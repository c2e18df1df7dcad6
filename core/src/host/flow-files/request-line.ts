/** The parts of a request as a flow keeps it: `POST /api/items/{id} 200`. */
export function partsOf(request: string): { method: string; path: string; status: number } {
  const [method = '', path = '', status] = request.split(' ');
  return { method, path, status: Number(status) };
}
