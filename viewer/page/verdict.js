// The head of the page: what ran, and how it ended.

import { html, part } from "dom.js";
import { counted } from "format.js";

/** @param {string} text */
export function notify(text) {
  part("#notices").append(html("p", { class: "notice", role: "alert" }, text));
}

/**
 * @param {import("types.js").Manifest} manifest
 * @param {import("view.js").View} view
 */
export function showVerdict({ run, cutOff, variables }, view) {
  const { clock } = view;
  const facts = [
    clock.exists
      ? `cycles ${clock.cycleAt(view.first)} to ${clock.cycleAt(view.last)}`
      : clock.showTime(view.last - view.first),
    run?.lanes.length &&
      counted(
        run.lanes.reduce((sum, [, address]) => sum + address[2], 0),
        "transaction",
      ),
    counted(variables.length, "signal"),
    run?.design.split(" ").slice(1).join(" "),
  ];
  part("#summary").textContent = part("#summary").title = facts.filter(Boolean).join(" · ");
  part("#command").textContent = run?.command ?? "";

  const failure = run?.failure;
  if (run) {
    const [verdict, word] = [
      part("#verdict"),
      !failure ? run.verdict : failure.cause === "interrupted" ? failure.cause : "failed",
    ];
    verdict.textContent = verdict.className = word ?? "no verdict";
    verdict.hidden = false;
  }
  if (failure) {
    const time = clock.startOf(failure.cycle);
    const isShown = time >= view.first && time <= view.last;
    const pieces = failure.cause
      .split("`")
      .map((piece, place) => (place % 2 ? html("code", {}, piece) : piece));
    const button = html(
      "button",
      { title: "Go there", disabled: !isShown, click: () => view.go(time) },
      `Cycle ${failure.cycle}`,
    );
    const remark = isShown ? "" : " (That cycle is not in this wave.)";
    part("#notices").append(
      html("p", { class: "notice failure", role: "alert" }, button, ...pieces, remark),
    );
  }
  if (cutOff) notify(`${cutOff[0].toUpperCase()}${cutOff.slice(1)}.`);
}
