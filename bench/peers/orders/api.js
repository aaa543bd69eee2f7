/** @param {string} path */
export async function get(path) {
  const response = await fetch(`/api${path}`);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/** @type {(path: string, body: unknown) => Promise<any>} */
export const post = async (path, body) => (await fetch(`/api${path}`, { method: 'POST', body: JSON.stringify(body) })).json();
