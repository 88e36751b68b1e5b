
"use strict";
(() => {
  const LOOK_EVERY_MS = 1000;
  const PEEK = "?peek=";
  const main = () => document.querySelector("main");
  const all = (selector) => [...document.querySelectorAll(selector)];
  // The first concern that stands, and every blocker that does.
  const worstConcerns = () => all(".concern:not(.settled)").filter((concern, place) => place === 0 || concern.dataset.severity === "blocker");
  // Each changes when its concern is regraded, or is settled and then reopened.
  const standings = () => worstConcerns().map((concern) => concern.dataset.standing);
  const isLive = () => main().hasAttribute("data-live");

  // A page on disk may not fetch itself, but it may load itself in a frame. This copy is that frame.
  if (parent !== window && location.search.startsWith(PEEK)) {
    parent.postMessage({ title: document.title, html: main().outerHTML }, "*");
    return;
  }

  let source = main().outerHTML;
  let state;
  // While the page prints, the cards that were folded before.
  let foldedBeforePrint = null;

  const storageKey = () => `debate ${location.pathname} ${main().dataset.debate}`;

  // Only the reader's own choices are kept. A card that they never touched follows the page, which changes with the debate.
  function load() {
    state = { cards: {}, only: {}, seen: standings() };
    try {
      const { cards = {}, only = {}, seen = [] } = JSON.parse(localStorage.getItem(storageKey()));
      state = { cards, only, seen };
    } catch {
      // Without storage, the state lasts as long as the page.
    }
  }

  // Applies one choice on top of what is stored, so that it does not undo those made in another tab.
  function choose(change) {
    change(state);
    try {
      const stored = { cards: {}, only: {}, ...JSON.parse(localStorage.getItem(storageKey())), seen: state.seen };
      change(stored);
      localStorage.setItem(storageKey(), JSON.stringify(stored));
    } catch {
      // As in `load`.
    }
  }

  function setOpen(cards, isOpen) {
    for (const card of cards) card.open = isOpen(card);
    choose((choices) => cards.forEach((card) => (choices.cards[card.id] = card.open)));
    nameUnfold();
  }

  function clearFilters() {
    choose((choices) => (choices.only = {}));
    filter();
  }

  // A choice that was made before one of the worst concerns was raised or reopened must not hide it.
  function showNewlyStanding() {
    const fresh = worstConcerns().filter((concern) => !state.seen.includes(concern.dataset.standing));
    if (fresh.length === 0) return;
    state.seen = standings();
    choose((choices) => fresh.forEach((concern) => delete choices.cards[concern.id]));
    if (fresh.some((concern) => concern.hidden)) clearFilters();
  }

  function filter() {
    const buttons = all("[data-field]");
    for (const button of buttons) button.setAttribute("aria-pressed", Boolean(state.only[button.value]));
    const passes = (concern) => (field) => {
      const chosen = buttons.filter((button) => button.dataset.field === field && state.only[button.value]);
      return chosen.length === 0 || chosen.some((button) => button.value === concern.dataset[field]);
    };
    const concerns = all(".concern");
    for (const concern of concerns) concern.hidden = !["severity", "status"].every(passes(concern));
    const shown = concerns.filter((concern) => !concern.hidden).length;
    const count = shown < concerns.length ? `Showing ${shown} of ${concerns.length}` : "Most pressing first";
    document.getElementById("count")?.replaceChildren(count);
  }

  function nameUnfold() {
    document.getElementById("unfold")?.replaceChildren(all("details:not([open])").length ? "Expand all" : "Collapse all");
  }

  function restore() {
    filter();
    showNewlyStanding();
    for (const card of all("details")) card.open = state.cards[card.id] ?? card.open;
    nameUnfold();
  }

  // A link to a concern must show it, even if it is folded or filtered away. Returns the link's target.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (target?.hidden) clearFilters();
    const folded = all("details:not([open])").filter((card) => card.contains(target));
    if (folded.length) setOpen(folded, () => true);
    return target;
  }

  // Swaps in a newer copy. What the reader is looking at stays where it is, however much grows above it.
  function update({ title, html }) {
    const key = storageKey();
    const anchors = all("main section, main details, main article")
      .map((element) => ({ id: element.id, box: element.getBoundingClientRect() }))
      .filter(({ box }) => scrollY > 0 && box.bottom > 0 && box.height > 0)
      .sort((a, b) => Math.abs(a.box.top) - Math.abs(b.box.top));
    const focused = document.activeElement?.closest("[id]");
    const controls = (element) => [element, ...element.querySelectorAll("a, button, summary")];
    const control = focused && controls(focused).indexOf(document.activeElement);

    main().outerHTML = source = html;
    document.title = title;
    if (storageKey() !== key) load();
    restore();

    const anchor = anchors.find(({ id }) => document.getElementById(id)?.offsetHeight);
    if (anchor) scrollBy(0, document.getElementById(anchor.id).getBoundingClientRect().top - anchor.box.top);
    const successor = focused && document.getElementById(focused.id);
    if (successor) controls(successor)[control]?.focus({ preventScroll: true });
  }

  function watch() {
    let frame;
    const look = () => {
      if (document.hidden) return;
      frame?.remove();
      frame = Object.assign(document.createElement("iframe"), { hidden: true, src: PEEK + Date.now() });
      document.body.append(frame);
    };
    // A slow load gets more time, and one that fails is tried again.
    let timer;
    const lookIn = (delay) => {
      clearTimeout(timer);
      timer = setTimeout(() => {
        look();
        lookIn(document.hidden ? LOOK_EVERY_MS : 5 * LOOK_EVERY_MS);
      }, delay);
    };
    addEventListener("message", ({ source: sender, data }) => {
      if (!sender || sender !== frame?.contentWindow) return;
      frame.remove();
      if (data.html !== source && !foldedBeforePrint) update(data);
      if (isLive()) lookIn(LOOK_EVERY_MS);
      else clearTimeout(timer);
    });
    lookIn(LOOK_EVERY_MS);
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("button, a, summary");
    if (control?.matches("a[href^='#']")) {
      // The browser does the scrolling, and so remembers the place that Back returns to.
      reveal(control.hash);
    } else if (control?.matches("summary")) {
      event.preventDefault();
      setOpen([control.parentElement], (card) => !card.open);
    } else if (control?.dataset.field) {
      const chosen = !state.only[control.value];
      choose((choices) => (choices.only[control.value] = chosen));
      filter();
    } else if (control?.id === "unfold") {
      const open = all("details:not([open])").length > 0;
      setOpen(all("details"), (card) => open || card.matches(".round"));
    }
  });

  // An address typed by hand may name a hidden concern. Back and Forward find theirs visible, and keep their place.
  addEventListener("hashchange", () => {
    const wasHidden = document.getElementById(location.hash.slice(1))?.checkVisibility() === false;
    const target = reveal(location.hash);
    if (wasHidden) target.scrollIntoView();
  });

  addEventListener("beforeprint", () => {
    foldedBeforePrint ??= all("details:not([open])");
    for (const card of foldedBeforePrint) card.open = true;
  });
  addEventListener("afterprint", () => {
    for (const card of foldedBeforePrint ?? []) card.open = false;
    foldedBeforePrint = null;
  });

  document.documentElement.classList.add("js");
  load();
  restore();
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") reveal(location.hash)?.scrollIntoView();
  if (isLive()) watch();
})();
