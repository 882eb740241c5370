// Marks the words and numbers in which two texts differ.

const MOST_TOKENS_ALIGNED = 600;

const tokensOf = (text) => text.match(/-?\d[\d.]*(?:e[-+]?\d+)?|\w+|\s+|[^]/gu) ?? [];

/** For each side, which of its tokens are in a longest common subsequence. */
function commonTokens(left, right) {
  const lengths = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      const skipping = Math.max(lengths[i + 1][j], lengths[i][j + 1]);
      lengths[i][j] = left[i] === right[j] ? lengths[i + 1][j + 1] + 1 : skipping;
    }
  }
  const common = [[], []];
  for (let i = 0, j = 0; i < left.length && j < right.length; ) {
    if (left[i] === right[j]) common[0][i++] = common[1][j++] = true;
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return common;
}

/** Both texts as lists of strings and <mark> elements. */
function markedDifference(...texts) {
  const sides = texts.map(tokensOf);
  const [left, right] = sides;
  // Lists of one length read best compared place by place.
  const byPlace = left.length === right.length || Math.max(left.length, right.length) > MOST_TOKENS_ALIGNED;
  const common = byPlace
    ? sides.map((tokens) => tokens.map((_, i) => left[i] === right[i]))
    : commonTokens(left, right);
  return sides.map((tokens, side) => {
    const runs = [];
    tokens.forEach((token, i) => {
      const isLoneSpace = token === " " && !common[side][i - 1] && !common[side][i + 1];
      const isCommon = Boolean(common[side][i]) && !isLoneSpace;
      if (runs.at(-1)?.isCommon === isCommon) runs.at(-1).text += token;
      else runs.push({ isCommon, text: token });
    });
    return runs.map(({ isCommon, text }) => (isCommon ? text : h("mark", text)));
  });
}

