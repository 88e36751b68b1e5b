
"use strict";
(() => {
  const LOOK_EVERY_MS = 1000;
  const PEEK = "?peek=";
  const main = () => document.querySelector("main");
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isLive = () => main().hasAttribute("data-live");

  // A page on disk may not fetch itself, but it may load itself in a frame. This copy is that frame.
  if (parent !== window && location.search.startsWith(PEEK)) {
    parent.postMessage({ title: document.title, html: main().outerHTML }, "*");
    return;
  }

  let source = main().outerHTML;
  let state;
  let printing = false;

  const storageKey = () => `debate ${location.pathname} ${main().dataset.debate}`;

  function load() {
    state = { open: {}, only: {} };
    try {
      Object.assign(state, JSON.parse(localStorage.getItem(storageKey())));
    } catch {
      // Without storage, the state lasts as long as the page.
    }
  }

  function save() {
    if (printing) return;
    for (const card of all("details")) state.open[card.id] = card.open;
    try {
      localStorage.setItem(storageKey(), JSON.stringify(state));
    } catch {
      // As in `load`.
    }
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
    for (const card of all("details")) card.open = state.open[card.id] ?? card.open;
    filter();
    nameUnfold();
  }

  // A link to a concern must show it, even if it is folded or filtered away.
  function reveal(hash) {
    const target = document.getElementById(hash.slice(1));
    if (!target) return;
    if (target.hidden) {
      state.only = {};
      filter();
    }
    for (const card of all("details")) card.open ||= card.contains(target);
    save();
    target.scrollIntoView();
  }

  // Swaps in a newer copy. What the reader is looking at stays where it is, however much grows above it.
  function update({ title, html }) {
    save();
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
      if (data.html !== source && !printing) update(data);
      if (isLive()) lookIn(LOOK_EVERY_MS);
      else clearTimeout(timer);
    });
    lookIn(LOOK_EVERY_MS);
  }

  document.addEventListener("click", ({ target }) => {
    const control = target.closest("button, a[href^='#']");
    if (control?.hash) {
      reveal(control.hash);
    } else if (control?.dataset.field) {
      state.only[control.value] = !state.only[control.value];
      filter();
      save();
    } else if (control?.id === "unfold") {
      const open = all("details:not([open])").length > 0;
      for (const card of all("details")) card.open = open || card.matches(".round");
    }
  });

  // Each card that opens or closes raises this, so a burst of them is saved once.
  let pending;
  const toggled = () => {
    clearTimeout(pending);
    pending = setTimeout(() => {
      save();
      nameUnfold();
    });
  };
  document.addEventListener("toggle", toggled, true);
  addEventListener("pagehide", save);
  addEventListener("hashchange", () => reveal(location.hash));

  addEventListener("beforeprint", () => {
    save();
    printing = true;
    for (const card of all("details")) card.open = true;
  });
  addEventListener("afterprint", () => {
    printing = false;
    restore();
  });

  document.documentElement.classList.add("js");
  load();
  restore();
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") reveal(location.hash);
  if (isLive()) watch();
})();
