// Send a view's fields, and read the lines of the reply: progress, and then the outcome.
import { tooLarge } from "./field.js";

function bodyOf(fields, maxBytes) {
  const sizes = fields.map((field) => new Blob([JSON.stringify(field.content)]).size);
  if (sizes.reduce((sum, size) => sum + size) >= maxBytes) {
    const { name, files } = fields[sizes.indexOf(Math.max(...sizes))];
    throw { field: name, error: tooLarge(files.length ? maxBytes * 0.75 : maxBytes) };
  }
  return JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.content])));
}

export async function send({ name, fields, form }, signal, onProgress) {
  try {
    const body = bodyOf(fields, form.dataset.maxBytes);
    onProgress({});
    // An address with a password in it cannot be the base of a request.
    const address = new URL(`page/${name}`, location.origin + location.pathname);
    const reply = await fetch(address, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
    if (!reply.ok) return { error: (await reply.json()).detail };
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = unread + lines[0];
      unread = lines.pop();
      for (const news of lines.map((line) => JSON.parse(line))) {
        if (!("total" in news)) return news;
        onProgress(news);
      }
    }
    return { error: "the server stopped before it had finished" };
  } catch (fault) {
    return fault.error ? fault : { error: "the server cannot be reached, or has stopped" };
  }
}
