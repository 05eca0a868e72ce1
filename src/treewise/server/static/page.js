// The page's four views. Only HTML that the server has escaped is set as markup.

const find = (within, selector) => within.querySelector(selector);
const findAll = (within, selector) => [...within.querySelectorAll(selector)];
const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 2 })} MB`;

// What each entry of the history showed. It is kept here, so that no document is written to disk.
const visits = new Map();

/** A text area, or the files that were chosen in its place. */
class Field {
  files = [];

  constructor(root, onChange) {
    this.root = root;
    this.area = find(root, "textarea");
    this.name = this.area.name;
    this.picker = find(root, "input[type=file]");
    this.onChange = onChange;
    this.area.addEventListener("input", onChange);
    if (!this.picker) return;
    find(root, ".choose").addEventListener("click", () => this.picker.click());
    this.picker.addEventListener("change", () => this.add(this.picker.files));
    root.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    root.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.add(event.dataTransfer.files);
    });
  }

  get value() {
    return this.files.length ? this.files : this.area.value;
  }

  set value(value) {
    if (typeof value === "string") this.area.value = value;
    this.files = typeof value === "string" ? [] : value;
    if (this.name === "facts" && value) this.root.closest("details").open = true;
    if (!this.picker) return;
    this.area.hidden = this.files.length > 0;
    find(this.root, ".files").replaceChildren(...this.files.map((file) => this.row(file)));
  }

  add(chosen) {
    if (!chosen.length) return;
    const names = [...chosen].map((file) => file.name);
    const others = this.files.filter((file) => !names.includes(file.name));
    this.value = this.picker.multiple ? [...others, ...chosen] : [chosen[0]];
    this.picker.value = "";
    this.onChange();
  }

  row(file) {
    const row = find(document, "#file").content.cloneNode(true);
    find(row, "bdi").textContent = file.name;
    find(row, ".note").textContent = `${Math.ceil(file.size / 1000).toLocaleString("en")} kB`;
    find(row, "button").ariaLabel = `Remove ${file.name}`;
    find(row, "button").addEventListener("click", () => {
      this.value = this.files.filter((other) => other !== file);
      this.focus();
      this.onChange();
    });
    return row;
  }

  get size() {
    const inBase64 = (sum, file) => sum + Math.ceil((file.size * 4) / 3);
    return this.files.reduce(inBase64, 0) || new Blob([JSON.stringify(this.area.value)]).size;
  }

  /** As the request takes it. */
  async content() {
    if (this.name === "facts") return this.area.value.split("\n").filter((line) => line.trim());
    if (!this.files.length) return this.area.value;
    const documents = await Promise.all(this.files.map((file) => this.upload(file)));
    return this.picker.multiple ? documents : documents[0];
  }

  upload(file) {
    return new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () => resolve({ name: file.name, base64: reader.result.split(",").at(-1).replace(/^data:$/, "") });
      reader.onerror = () => reject({ field: this.name, error: `${file.name} has changed or moved. Choose it again` });
      reader.readAsDataURL(file);
    });
  }

  setFault(message) {
    find(this.root, ".fault").textContent = message && `${this.root.dataset.title}: ${message}.`;
    this.area.ariaInvalid = Boolean(message);
    if (message && this.name === "facts") this.root.closest("details").open = true;
  }

  focus() {
    (this.area.hidden ? find(this.root, ".choose") : this.area).focus();
  }
}

/** A form, and the outcome of sending it. */
class View {
  constructor(root) {
    this.root = root;
    this.name = root.id;
    this.form = find(root, "form");
    this.fields = findAll(root, ".field").map((field) => new Field(field, () => this.changed()));
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.ask();
    });
    this.form.addEventListener("keydown", (event) => {
      const isSentence = event.target.matches("[data-sentence]") && !event.shiftKey;
      if (event.key !== "Enter" || event.isComposing || !(isSentence || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.ask();
    });
    root.addEventListener("click", (event) => this.clicked(event.target.closest("button")?.dataset ?? {}));
  }

  get values() {
    return Object.fromEntries(this.fields.map((field) => [field.name, field.value]));
  }

  set values(values) {
    for (const field of this.fields) field.value = values[field.name] ?? "";
  }

  get address() {
    return this.outcome.link ?? (this.name === "pair" ? "./" : `?view=${this.name}`);
  }

  clicked({ example, fact, download, stop }) {
    if (example || fact) {
      const facts = `${this.asked.facts?.trimEnd()}\n${fact}`.trimStart();
      if (example && this.isEdited) this.keepDraft();
      this.values = example ? JSON.parse(example) : { ...this.asked, facts };
      this.ask();
    } else if (download) {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([this.outcome.downloads[download]]));
      link.download = `treewise-${this.name}.${download}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    } else if (stop) {
      this.show({});
      find(this.form, ".send").focus();
    }
  }

  /** An example takes the place of what was typed, and Back brings that back. */
  keepDraft() {
    this.show({});
    this.remember("pushState");
  }

  get isEdited() {
    return this.fields.some((field) => field.value !== this.asked[field.name]);
  }

  /** An answer is shown only beside the texts that it is about. */
  changed() {
    if (this.request) this.show({});
    const isStale = Boolean(this.outcome.html) && this.isEdited;
    find(this.root, ".stale").hidden = !isStale;
    find(this.root, ".result").hidden = isStale || !this.outcome.html;
    for (const field of this.fields) field.setFault("");
  }

  show(outcome) {
    this.request?.abort();
    this.request = null;
    this.outcome = outcome;
    this.asked = this.values;
    this.changed();
    find(this.root, ".working").hidden = true;
    find(this.root, ".answer").innerHTML = outcome.html ?? "";
    const link = find(this.root, ".link");
    link.hidden = !outcome.link;
    link.href = this.address;
    const faulty = this.fields.find((field) => field.name === outcome.field);
    faulty?.setFault(outcome.error);
    find(this.root, ".problem").textContent = outcome.error && !faulty ? `No answer: ${outcome.error}.` : "";
    return faulty;
  }

  async ask() {
    this.show({});
    const request = (this.request = new AbortController());
    let outcome;
    try {
      this.check();
      this.progress({});
      outcome = await this.send(request.signal);
    } catch (fault) {
      outcome = fault.error ? fault : { error: "the server cannot be reached, or has stopped" };
    }
    if (request.signal.aborted) return;
    const faulty = this.show(outcome);
    if (this.root.hidden) return;
    faulty?.focus();
    if (!outcome.html) return;
    const isRepeated = outcome.link && visits.get(history.state)?.outcome.link === outcome.link;
    this.remember(isRepeated ? "replaceState" : "pushState");
    const result = find(this.root, ".result");
    result.focus({ preventScroll: true });
    if (result.getBoundingClientRect().top > innerHeight - 240) result.scrollIntoView();
  }

  check() {
    const { maxBytes, maxFacts } = this.form.dataset;
    for (const { name, files, area } of this.fields) {
      const lines = area.value.split("\n").filter((line) => line.trim());
      if (name === "facts" && lines.length > maxFacts) throw { field: name, error: `the limit is ${maxFacts} facts` };
      if (name !== "facts" && !files.length && !lines.length) throw { field: name, error: "this is empty" };
    }
    const sizes = this.fields.map((field) => field.size);
    if (sizes.reduce((sum, size) => sum + size) < maxBytes) return;
    const { name, files } = this.fields[sizes.indexOf(Math.max(...sizes))];
    const room = megabytes(files.length ? maxBytes * 0.75 : maxBytes);
    throw { field: name, error: `this is too large. The limit is ${room} in all` };
  }

  async send(signal) {
    const contents = await Promise.all(this.fields.map(async (field) => [field.name, await field.content()]));
    // An address with a password in it cannot be the base of a request.
    const reply = await fetch(new URL(`page/${this.name}`, location.origin + location.pathname), {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(contents)),
      signal,
    });
    if (!reply.ok) return { error: (await reply.json()).detail };
    const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let unread = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = chunk.value.split("\n");
      lines[0] = unread + lines[0];
      unread = lines.pop();
      for (const news of lines.map((line) => JSON.parse(line))) {
        if (!("total" in news)) return news;
        this.progress(news);
      }
    }
    return { error: "the server stopped before it had finished" };
  }

  progress({ done, total }) {
    const bar = find(this.root, "progress");
    if (done) bar.value = done / total;
    else bar.removeAttribute("value");
    const count = total && `${done.toLocaleString("en")} of ${total.toLocaleString("en")} sentences`;
    find(this.root, ".working [role=status]").textContent = total ? `Judged ${count}…` : "Reading…";
    find(this.root, ".working").hidden = false;
  }

  remember(method) {
    const key = Math.random();
    visits.set(key, { view: this, values: this.asked, outcome: this.outcome });
    history[method](key, "", this.address);
  }

  open() {
    for (const view of views) {
      view.root.hidden = view !== this;
      find(document, `[data-view=${view.name}]`).ariaCurrent = view === this ? "page" : null;
    }
    document.title = `${find(document, "[aria-current]").textContent} · treewise`;
  }
}

const views = findAll(document, ".view").map((root) => new View(root));
for (const view of views) {
  view.show(view.root.hidden ? {} : JSON.parse(find(document, "#outcome").textContent));
  if (!view.root.hidden) view.remember("replaceState");
  find(document, `[data-view=${view.name}]`).addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!view.root.hidden) return;
    view.open();
    view.remember("pushState");
  });
}

addEventListener("popstate", ({ state }) => {
  const { view, values, outcome } = visits.get(state) ?? {};
  if (!view) return state === null || location.reload();
  const isAnotherTab = view.root.hidden;
  view.open();
  // Coming back from another view keeps what was typed here, and any work that is running.
  if (isAnotherTab && (outcome === view.outcome || !outcome.html)) return;
  view.values = values;
  view.show(outcome);
});
