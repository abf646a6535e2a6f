// The words in a player that are cut off, or lie on others.
window.layoutFaults = (player) => {
  const faults = [],
    whole = player.getBoundingClientRect();
  const shown = (node) => node.checkVisibility({ opacityProperty: true }) && node.textContent.trim();
  for (const panel of player.querySelectorAll(".np-panel")) {
    const edge = panel.getBoundingClientRect(),
      labels = [];
    for (const node of [...panel.querySelectorAll(".np-marks text, .np-panel-title")].filter(shown)) {
      const range = new Range();
      range.selectNodeContents(node);
      const box = range.getBoundingClientRect(),
        text = node.textContent;
      // A line's box is taller than its letters.
      const [across, up] = node.getAttribute("transform")?.includes("rotate")
        ? [box.width / 4, 1]
        : [1, box.height / 4];
      const inner = { left: box.left + across, right: box.right - across, top: box.top + up, bottom: box.bottom - up };
      if (
        inner.left < edge.left - 1 ||
        inner.right > edge.right + 1 ||
        inner.top < edge.top - 1 ||
        inner.bottom > edge.bottom + 1
      )
        faults.push(`cut off: ${text}`);
      for (const [other, name] of labels)
        if (
          inner.left < other.right &&
          other.left < inner.right &&
          inner.top < other.bottom &&
          other.top < inner.bottom
        )
          faults.push(`${text} on ${name}`);
      labels.push([inner, text]);
    }
  }
  for (const node of [
    ...player.querySelectorAll(".np-header, .np-equation, .np-readout, .np-story, p, .np-controls"),
  ].filter(shown)) {
    const cut = node.scrollWidth > node.clientWidth + 1 || node.getBoundingClientRect().right > whole.right + 1;
    if (
      !node.matches(".np-spoken") &&
      (cut || (node.matches(".np-readout") && node.scrollHeight > node.clientHeight + 2))
    )
      faults.push(`cut off: ${node.className || node.textContent}`);
  }
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "wider than the screen"] : faults;
};
