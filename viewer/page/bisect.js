/**
 * How many places from 0 pass a test that passes a first stretch of them and no others.
 * @param {number} length
 * @param {(place: number) => boolean} passes
 */
export function leading(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
