// A form, and the outcome of sending it. Only HTML that the server has escaped is set as markup.
// `Review` and `download` are the saved report's own, from the script in the page.
import { Field } from "./field.js";
import { send } from "./request.js";

export class View {
  /** `history` is told when the texts are `edited`, and when to `push` or `replace` its entry. */
  constructor(root, history) {
    Object.assign(this, { root, history, name: root.id, form: root.querySelector("form") });
    this.fields = [...root.querySelectorAll(".field")].map((field) => new Field(field, () => this.edited()));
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

  part(selector) {
    return this.root.querySelector(selector);
  }

  get values() {
    return Object.fromEntries(this.fields.map((field) => [field.name, field.value]));
  }

  set values(values) {
    for (const field of this.fields) field.value = values[field.name] ?? {};
  }

  get state() {
    return { values: this.values, asked: this.asked, outcome: this.outcome };
  }

  set state({ values, asked, outcome }) {
    this.values = values;
    this.show(outcome, asked);
  }

  get isAnswered() {
    return Boolean(this.outcome.html) && this.fields.every((field) => field.has(this.asked[field.name]));
  }

  get address() {
    return (this.isAnswered && this.outcome.link) || (this.name === "pair" ? "./" : `?view=${this.name}`);
  }

  clicked({ example, fact, download: format, stop }) {
    if (example || fact) {
      this.history.replace();
      const texts = example ? JSON.parse(example) : { facts: `${this.asked.facts.text.trimEnd()}\n${fact}`.trimStart() };
      const values = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, { text }]));
      this.state = { values: example ? values : { ...this.asked, ...values }, outcome: {} };
      this.history.push();
      this.ask();
    } else if (format) {
      download(`treewise-${this.name}.${format}`, this.outcome.downloads[format]);
    } else if (stop) {
      this.show({});
      this.part(".send").focus();
    }
  }

  edited() {
    if (this.request) this.show({});
    this.update();
    this.history.edited();
  }

  /** An answer is shown only beside the texts that it is about. */
  update() {
    this.part(".stale").hidden = this.isAnswered || !this.outcome.html;
    this.part(".result").hidden = !this.isAnswered;
    for (const field of this.fields) field.setFault("");
  }

  show(outcome, asked = this.values) {
    this.request?.abort();
    Object.assign(this, { request: null, outcome, asked });
    this.update();
    this.part(".working").hidden = true;
    this.part(".answer").innerHTML = outcome.html ?? "";
    this.part(".notices").textContent = (outcome.notices ?? []).map((notice) => `Warning: ${notice}`).join("\n");
    Object.assign(this.part(".link"), { hidden: !outcome.link, href: outcome.link ?? "" });
    this.part(".unlinked").hidden = outcome.link !== null;
    if (this.part(".review")) this.review = new Review(this.part(".review"), outcome.downloads.html, this.review);
    const faulty = this.fields.find((field) => field.name === outcome.field);
    faulty?.setFault(outcome.error);
    this.part(".problem").textContent = outcome.error && !faulty ? `No answer: ${outcome.error}.` : "";
    return faulty;
  }

  async ask() {
    await Promise.all(this.fields.map((field) => field.reading));
    this.show({});
    const { signal } = (this.request = new AbortController());
    const outcome = await send(this, signal, (news) => this.progress(news));
    if (signal.aborted) return;
    const faulty = this.show(outcome);
    this.history.replace();
    if (this.root.hidden) return;
    faulty?.focus();
    if (!outcome.html) return;
    const result = this.part(".result");
    result.focus({ preventScroll: true });
    if (result.getBoundingClientRect().top > innerHeight - 240) result.scrollIntoView();
  }

  progress({ done, total }) {
    if (done) this.part("progress").value = done / total;
    else this.part("progress").removeAttribute("value");
    const count = total && `${done.toLocaleString("en")} of ${total.toLocaleString("en")} sentences`;
    this.part(".working [role=status]").textContent = total ? `Judged ${count}…` : "Reading…";
    this.part(".working").hidden = false;
  }
}
