"""snippets.py OUTPUT PAGE... makes a test of each `cpp` block of the pages.

A block is the body of a function, after any #include lines. It must print what the `text` block
right after it holds, or nothing if there is none.
"""

import re
import sys
from pathlib import Path

SNIPPET = re.compile(r"^```cpp\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.M | re.S)
INCLUDE = re.compile(r"^#include .*\n", re.M)
PRELUDE = """\
#include <gtest/gtest.h>

#include <iostream>
#include <strided/strided.hpp>
#include <vector>
"""


def as_test(page, number, code, printed):
    suite = page.stem.title().replace("-", "")
    return f"""
{"".join(INCLUDE.findall(code))}
TEST({suite}, Snippet{number}) {{
  using namespace strided;
  testing::internal::CaptureStdout();
  {{
{INCLUDE.sub("", code)}
  }}
  EXPECT_EQ(testing::internal::GetCapturedStdout(), R"text({printed})text");
}}
"""


def main(output, *pages):
    tests = []
    for page in pages:
        snippets = SNIPPET.findall(page.read_text())
        assert snippets, f"{page} has no snippets"
        tests += [as_test(page, number, *snippet) for number, snippet in enumerate(snippets, 1)]
    output.write_text(PRELUDE + "".join(tests))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
