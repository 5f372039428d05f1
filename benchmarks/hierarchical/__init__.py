"""The main peer is Debian's fastText 0.9.2, with `-loss hs`, at the same width and epochs.

Both sides read and tokenise the same files. Ours has default settings. fastText gets its most precise
learning rate on the held-out lines, and the better of one thread and all. A row is accurate if our
precision at 1 is no lower, and for the clustered tree with 1,000 classes or more, 3 points higher. Our
defaults are the same for every row. They were chosen on WordNet, on validation splits of the training
rows of GCIDE and Fashion-MNIST, and on other data.

The "one step" rows show how the cost of an example grows with the number of classes. Their peer is a
flat softmax, so their very large ratios measure the method and not the code.
"""

from collections.abc import Iterator

from benchmarks.harness import Workload
from benchmarks.hierarchical import growth, parts, text


def workloads() -> Iterator[Workload]:
    for module in (text, growth, parts):
        yield from module.workloads()
