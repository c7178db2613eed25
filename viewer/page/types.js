// What `viewer/src/page.rs` puts in the page. Only type checkers read this file.

/**
 * Where a signal's changes are: their chunk, their offset in it, and their count.
 * @typedef {[number, number, number]} Address
 *
 * @typedef {"bits" | "text" | "real" | "event"} Kind
 *
 * Cycles that start at even intervals.
 * @typedef {{cycle: number, time: number, period: number, count: number}} ClockRun
 *
 * @typedef {object} Run What Uncore's testbench says of a run.
 * @property {string} design Its name, then `KEY=VALUE` for each parameter.
 * @property {?string} command
 * @property {?string} verdict
 * @property {?{cycle: number, cause: string}} failure
 * @property {[string, Address][]} lanes Each agent that did something.
 *
 * @typedef {object} Manifest
 * @property {?Run} run
 * @property {?string} cutOff
 * @property {number} start
 * @property {number} end
 * @property {?[number, number]} unit A factor, and the power of ten of a second.
 * @property {?{runs: ClockRun[]}} clock
 * @property {string} root
 * @property {string[]} scopes Full paths, depth first.
 * @property {[number, string, number][]} variables Scope, name and signal, in the scopes' order.
 * @property {[Kind, number, Address][]} signals Kind, width and changes.
 * @property {[string, number[]][]} groups The variables to show at first.
 */

export {};
