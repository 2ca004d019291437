"""The likeliest ways to read a question, each as a call. A small model chooses among them.

Left to write calls, it drops conditions and answers a nearby question. So code finds what each word could stand for in
the description (`senses`, `guessing`, `implying`), joins the words into a tree of things (`sketching`), ties each
number, ranking and denial to a part of it (`conditions`, `rankings`), picks the rows (`heading`), and writes the call
(`expressing`). Each of those choices has cues with learned weights (`weighing`), and `searching` keeps the best. Having
no reading is weighed too, and wins where too much would have to be guessed or passed over.
"""
