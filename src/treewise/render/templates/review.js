// Step through findings, filter them, and keep marks and notes in this browser. A note is only ever text.

const STATUSES = {
  "Not reviewed": (card, marks) => !marks.isReviewed,
  Reviewed: (card, marks) => marks.isReviewed,
  "With a note": (card, marks) => marks.note.trim(),
  "In doubt": (card) => "doubt" in card.dataset,
};
const reviews = new WeakMap();
const isShown = (element) => element.offsetParent && !element.closest("details:not([open])");

function download(name, text) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

class Review {
  /** `report` is the HTML to download. Findings that were in an `earlier` review keep their marks. */
  constructor(root, report, earlier) {
    reviews.set(root, this);
    root.classList.add("live");
    Object.assign(this, { root, report, key: `treewise ${root.dataset.key}` });
    this.cards = this.all(".finding");
    this.toRead = this.cards.filter((card) => !card.closest(".folded"));
    this.filters = this.all(".filters select");
    const counts = {};
    for (const { dataset } of this.cards) dataset.key += `-${(counts[dataset.key] = (counts[dataset.key] ?? 0) + 1)}`;
    for (const select of this.filters.filter(({ name }) => name !== "status")) this.offerValues(select);
    const stored = this.stored();
    this.restore(stored ?? { ...earlier?.state, filters: [] });
    if (earlier && !stored) this.store();

    root.addEventListener("click", (event) => this.clicked(event));
    root.addEventListener("focusin", ({ target }) => target.closest(".finding") && this.choose(target.closest(".finding")));
    root.addEventListener("toggle", () => this.store(), true);
    root.addEventListener("input", ({ target }) => {
      if (target.matches("select")) this.filter();
      if (target.matches("textarea")) target.parentNode.dataset.text = target.value;
      this.store();
    });
  }

  all(selector, within = this.root) {
    return [...within.querySelectorAll(selector)];
  }

  offerValues(select) {
    const values = new Map(this.toRead.map(({ dataset }) => [dataset[select.name]?.toLowerCase(), dataset[select.name]]));
    select.hidden = values.size < 2;
    for (const [value, text] of [...values].sort()) if (value) select.add(new Option(text, value));
  }

  marksOf(card) {
    const open = this.all("details", card).map((details) => details.open);
    return { isReviewed: card.querySelector("input").checked, note: card.querySelector("textarea").value, open };
  }

  get state() {
    const marks = this.cards.map((card) => [card.dataset.key, this.marksOf(card)]);
    return {
      marks: Object.fromEntries(marks.filter(([, { isReviewed, note, open }]) => isReviewed || note || open.includes(true))),
      current: this.current?.dataset.key,
      filters: this.filters.map((select) => select.value),
      isUnfolded: this.root.querySelector(".folded")?.open,
    };
  }

  /** Without `marks`, those that were saved in the file stay. */
  restore({ marks, current, filters, isUnfolded }) {
    for (const card of marks ? this.cards : []) {
      const { isReviewed = false, note = "", open = [] } = marks[card.dataset.key] ?? {};
      const area = card.querySelector("textarea");
      area.value = area.parentNode.dataset.text = note;
      card.querySelector("input").checked = isReviewed;
      this.all("details", card).forEach((details, index) => (details.open = open[index]));
    }
    for (const folded of this.all(".folded")) folded.open = isUnfolded;
    this.filters.forEach((select, index) => (select.value = filters[index] ?? ""));
    this.highlight(this.cards.find((card) => card.dataset.key === current));
    this.filter();
  }

  stored() {
    try {
      return JSON.parse(localStorage.getItem(this.key));
    } catch {
      return null;
    }
  }

  store() {
    if (this.openedToPrint) return;
    try {
      localStorage.setItem(this.key, JSON.stringify(this.state));
    } catch {
      this.isUnsaved = true;
    }
    this.count();
  }

  count() {
    const share = (isCounted) => `${this.toRead.filter(isCounted).length} of ${this.toRead.length}`;
    this.root.querySelector(".progress").textContent = [
      `${share((card) => card.querySelector("input").checked)} reviewed`,
      this.cards.some((card) => card.hidden) && `${share((card) => !card.hidden)} shown`,
      this.isUnsaved && "this browser keeps no notes, so download them",
    ].filter(Boolean).join(", ");
  }

  filter() {
    const passes = (card, { name, value }) =>
      !value || (name === "status" ? STATUSES[value](card, this.marksOf(card)) : card.dataset[name]?.toLowerCase() === value);
    for (const card of this.cards) card.hidden = !this.filters.every((select) => passes(card, select));
    const hidden = new Set(this.cards.filter((card) => card.hidden).map((card) => card.id));
    for (const place of this.all(".place")) place.classList.toggle("aside", hidden.has(place.dataset.of));
    this.count();
  }

  highlight(card) {
    for (const each of this.all(".current")) each.classList.remove("current");
    this.current = card;
    for (const each of card ? [card, ...this.all(`[data-of="${card.id}"]`)] : []) each.classList.add("current");
  }

  choose(card) {
    if (card === this.current) return;
    this.highlight(card);
    this.store();
    this.scrollBeside(this.root.querySelector(".place.current"));
  }

  /** Only where the whole text has a pane of its own. */
  scrollBeside(target) {
    const pane = target?.closest(".whole");
    if (!pane || pane.scrollHeight <= pane.clientHeight) return false;
    pane.scrollTop += target.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 4;
    return true;
  }

  /** Back to the finding that the address names, or else to the last one that was read. */
  resume() {
    const card = this.cards.find(({ id }) => id && `#${id}` === location.hash) ?? this.current;
    if (card) this.goTo(card);
  }

  goTo(card) {
    if (card.hidden) this.restore({ ...this.state, filters: [] });
    if (card.closest(".folded")) card.closest(".folded").open = true;
    card.focus({ preventScroll: true });
    this.choose(card);
    card.scrollIntoView();
    this.scrollBeside(this.root.querySelector(".place.current"));
    if (location.hash) history.replaceState(history.state, "", location.href.split("#")[0]);
  }

  step(direction) {
    const cards = direction > 0 ? this.cards : this.cards.toReversed();
    const next = cards.slice(cards.indexOf(this.current) + 1).find(isShown) ?? cards.find(isShown);
    if (next) this.goTo(next);
  }

  clicked(event) {
    const { target } = event;
    if (target.matches("[data-step]")) this.step(Number(target.dataset.step));
    if (target.closest(".save")) download("treewise-report.html", this.withNotes());
    const link = target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const destination = this.root.querySelector(link.getAttribute("href"));
    if (destination?.matches(".finding")) return this.goTo(destination);
    link.closest(".outline")?.removeAttribute("open");
    if (!this.scrollBeside(destination)) destination?.scrollIntoView();
  }

  pressed(key) {
    if (key === "j" || key === "k") this.step(key === "j" ? 1 : -1);
    else if (key === "r") this.current?.querySelector("input").click();
    else if (key === "n") this.current?.querySelector("textarea").focus();
    else return false;
    return true;
  }

  /** Paper gets every finding in full, whatever the filters. */
  unfoldToPrint() {
    this.openedToPrint ??= this.all("details:not([open])");
    for (const details of this.openedToPrint) details.open = true;
    for (const card of this.cards) card.hidden = false;
  }

  foldAgain() {
    for (const details of this.openedToPrint ?? []) details.open = false;
    this.openedToPrint = null;
    this.filter();
  }

  withNotes() {
    const copy = new DOMParser().parseFromString(this.report, "text/html");
    // A key of its own, or marks that a browser has for an older copy would hide these.
    copy.querySelector(".review").dataset.key = crypto.getRandomValues(new Uint32Array(2)).join("-");
    this.all(".finding", copy).forEach((card, index) => {
      const { isReviewed, note } = this.marksOf(this.cards[index]);
      const area = card.querySelector("textarea");
      card.querySelector("input").defaultChecked = isReviewed;
      area.textContent = area.parentNode.dataset.text = note;
      if (!note) delete area.parentNode.dataset.text;
    });
    return `<!doctype html>\n${copy.documentElement.outerHTML}`;
  }
}

const shownReview = () => reviews.get([...document.querySelectorAll(".review")].find(isShown));

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Escape") target.closest(".finding")?.focus({ preventScroll: true });
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("textarea, select")) return;
  if (shownReview()?.pressed(key.toLowerCase())) event.preventDefault();
});

// Another tab has the same report open.
addEventListener("storage", ({ key, newValue }) => {
  for (const review of [...document.querySelectorAll(".review")].map((root) => reviews.get(root))) {
    if (key === review.key && newValue) review.restore({ ...review.state, marks: JSON.parse(newValue).marks });
  }
});

addEventListener("beforeprint", () => shownReview()?.unfoldToPrint());
addEventListener("afterprint", () => shownReview()?.foldAgain());

// A saved report starts by itself.
for (const root of document.querySelectorAll("main > .review")) new Review(root, `<!doctype html>${document.documentElement.outerHTML}`).resume();
