// A text area, and the files that were chosen for it.

const megabytes = (bytes) => `${(bytes / 1e6).toLocaleString("en", { maximumFractionDigits: 2 })} MB`;
export const tooLarge = (room) => `this is too large. The limit is ${megabytes(room)} in all`;

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(file.size ? reader.result.split(",").at(-1) : "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

export class Field {
  files = [];

  constructor(root, onChange) {
    Object.assign(this, { root, onChange, area: root.querySelector("textarea"), picker: root.querySelector("input") });
    this.name = this.area.name;
    this.area.addEventListener("input", () => {
      this.fit();
      onChange();
    });
    if (!this.picker) return;
    root.querySelector(".choose").addEventListener("click", () => this.picker.click());
    this.picker.addEventListener("change", () => (this.reading = this.add([...this.picker.files])));
    root.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    root.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.reading = this.add([...event.dataTransfer.files]);
    });
  }

  /** Plain data, which the browser's history can hold. */
  get value() {
    return { text: this.area.value, files: this.files };
  }

  set value({ text = "", files = [] }) {
    this.area.value = text;
    this.files = files;
    this.fit();
    if (this.name === "facts" && text) this.root.closest("details").open = true;
    if (!this.picker) return;
    this.area.parentNode.hidden = files.length > 0 && !text && !this.picker.multiple;
    this.root.querySelector(".files").replaceChildren(...files.map((file) => this.row(file)));
  }

  has({ text, files }) {
    return text === this.area.value && files.length === this.files.length && files.every((file, n) => file === this.files[n]);
  }

  /** The style sheet makes the box as tall as this copy of the text, up to a limit. */
  fit() {
    this.area.parentNode.dataset.text = this.area.value.slice(0, 4000);
  }

  async add(chosen) {
    const room = this.area.form.dataset.maxBytes * 0.75;
    let files = this.picker.multiple ? this.files : [];
    this.picker.value = "";
    if (!chosen.length) return;
    if (chosen.length > 1 && !this.picker.multiple) return this.setFault(`this takes one file, not ${chosen.length}`);
    if (chosen.reduce((sum, file) => sum + file.size, 0) > room) return this.setFault(tooLarge(room));
    for (const file of chosen) {
      const base64 = await inBase64(file).catch(() => null);
      if (base64 === null) return this.setFault(`${file.name} cannot be read`);
      if (files.some((other) => other.name === file.name && other.base64 === base64)) continue;
      let name = file.name;
      for (let n = 2; files.some((other) => other.name === name); n++) name = file.name.replace(/(\.\w+)?$/, ` (${n})$1`);
      files = [...files, { name, base64 }];
    }
    this.value = { ...this.value, files };
    this.onChange();
  }

  row(file) {
    const row = document.querySelector("#file").content.cloneNode(true);
    row.querySelector("bdi").textContent = file.name;
    row.querySelector(".note").textContent = `${Math.ceil(file.base64.length * 0.00075).toLocaleString("en")} kB`;
    row.querySelector("button").ariaLabel = `Remove ${file.name}`;
    row.querySelector("button").addEventListener("click", () => {
      this.value = { ...this.value, files: this.files.filter((other) => other !== file) };
      this.focus();
      this.onChange();
    });
    return row;
  }

  /** As the request takes it. It throws a fault if it cannot be sent. */
  get content() {
    const { value: text, form, ariaRequired } = this.area;
    const refuse = (error) => {
      throw { field: this.name, error };
    };
    if (this.name === "facts") {
      const facts = text.split("\n").filter((line) => line.trim());
      return facts.length > form.dataset.maxFacts ? refuse(`the limit is ${form.dataset.maxFacts} facts`) : facts;
    }
    const parts = text.trim() ? [text, ...this.files] : this.files;
    if (!parts.length && ariaRequired) refuse("this is empty");
    if (this.picker?.multiple) return parts;
    return parts.length > 1 ? refuse("there is both pasted text and a file. Remove one of them") : (parts[0] ?? null);
  }

  setFault(message) {
    this.root.querySelector(".fault").textContent = message && `${this.root.dataset.title}: ${message}.`;
    this.area.ariaInvalid = Boolean(message);
    if (message && this.name === "facts") this.root.closest("details").open = true;
  }

  focus() {
    (this.area.parentNode.hidden ? this.root.querySelector(".choose") : this.area).focus();
  }
}
