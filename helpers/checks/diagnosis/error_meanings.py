"""The errors that beginners meet most, and what each means. The first pattern to match is used.

A pattern sees the error's type and message, then the kind of syntax that raised it in brackets.
`{part}` is the code that raised the error, `{subject}` is what that code calls or indexes, and
`{0}`, `{1}` are the pattern's groups.
"""

MEANINGS = [
    (
        r"truth value of an (?:empty )?array.*\[BoolOp\]",
        "`and` and `or` work on a single True or False, but {part} gives them whole arrays. To "
        "combine arrays item by item, use `&` and `|`, with each comparison in brackets.",
    ),
    (
        r"truth value of an (?:empty )?array",
        "Python needs a single True or False here, but {part} gives one for each item of an array. "
        "To decide item by item, use `np.where` or a loop; to combine masks, `&` and `|`. To ask "
        "if an array is empty, use `len`; if two rows are equal, `np.array_equal` or tuples.",
    ),
    (
        r"Invalid format specifier|Invalid conversion specification",
        "In {part}, the format is read letter by letter, so a variable or a sum in it is not "
        'worked out. Give that part braces of its own, in an f-string: `f"{{x:0{{width}}b}}"`.',
    ),
    (
        r"Unknown format code '[bd]' for object of type '([\w.]+)'",
        "The format in {part} is for a whole number (int), but it is given a `{0}`.",
    ),
    (
        r"could not broadcast input array from shape (\S+) into shape (\S+)",
        "{part} tries to store values of shape {0} in a place of shape {1}.",
    ),
    (
        r"could not be broadcast together with shapes (\S+) (\S+)",
        "{part} pairs up the items of two arrays, but their shapes, {0} and {1}, do not fit. "
        "Check that each is the array that you mean, and that rows and columns are not mixed up.",
    ),
    (
        r"matmul|shapes .* not aligned",
        "In {part}, the last axis of the left array must be as long as the first axis of the right "
        "one. Compare their shapes: are they in the right order, and of the right length?",
    ),
    (
        r"Cannot cast ufunc .* from dtype\('float",
        "{part} works in place, and tries to store fractions in an array of integers. Build a new "
        "array instead, as in `a = a / b`; that also leaves the caller's array as it was.",
    ),
    (
        r"too many indices for array: array is (\d+)-dimensional, but (\d+)",
        "{part} gives {1} indexes, but {subject} takes only {0}. Each comma starts another "
        "axis; a range along one axis is written with a colon.",
    ),
    (
        r"high <= 0|low >= high",
        "{part} has no numbers to choose from. It already stops one short of the number given.",
    ),
    (
        r"index (-?\d+) is out of bounds for axis (\d+) with size (\d+)",
        "{part} asks for position {0} along axis {1}, which has length {2}. Positions count from "
        "0, and so do axes.",
    ),
    (
        r"list assignment index out of range",
        "{part} can only replace an item that is already there. To add one, use `append`.",
    ),
    (
        r"(list|string|tuple) index out of range",
        "{part} asks for a position beyond the end of the {0}. Either the {0} is shorter than it "
        "should be, or the index is too large: positions count from 0.",
    ),
    (
        r"boolean index did not match",
        "In {part}, the mask must have one entry for each row of {subject}. It was made for "
        "something of another length or shape.",
    ),
    (
        r"indices must be integers or slices, not tuple",
        "{subject} is a list, and only an array takes a comma in its brackets. Use `np.array`.",
    ),
    (
        r"indices must be integers.*'?str",
        "{part} looks up a key, but {subject} is not a dictionary.",
    ),
    (
        r"only integer scalar arrays can be converted",
        "{part} gives a whole array where one whole number is needed. A list, unlike an array, "
        "cannot be indexed by an array, and `range` needs a length.",
    ),
    (
        r"indices must be integers|only integers, slices|arrays used as indices must be",
        "The index in {part} has to be a whole number (int), and it is not. Note that `/`, "
        "`np.round` and `np.zeros` give floats, and that `for x in X` gives rows, not positions.",
    ),
    (
        r"'([\w.]+)' object cannot be interpreted as an integer",
        "{part} needs a whole number (int), but is given a `{0}`. For a count of items use `len`; "
        "to divide and keep a whole number use `//`.",
    ),
    (
        r"'(?:int|float|numpy.(?:float|int)\d+)' object is not callable",
        "{subject} is a number, and brackets straight after it try to call it as a function. "
        "To multiply, write the `*`.",
    ),
    (
        r"'([\w.]+)' object is not callable",
        "{subject} is a `{0}`, not a function, so it takes no round brackets. Items are picked "
        "with square ones. If you meant a function, a variable has taken its name.",
    ),
    (
        r"'(?:builtin_function_or_method|function|method|numpy.ufunc)'",
        "In {part}, a function is used as if it were a value. Call it, with round brackets.",
    ),
    (
        r"NoneType",
        "A value in {part} is None. That is what a function without `return` gives back, as do "
        "`append`, `sort` and `update`; or it is a starting value that was never replaced.",
    ),
    (
        r"object is not subscriptable|invalid index to scalar",
        "{subject} is not a list or array, so {part} cannot pick an item from it.",
    ),
    (
        r"cannot unpack non-iterable|values to unpack",
        "The number of names in {part} differs from the number of values that they are given. "
        "What is on the other side of the `=` or `in`? If it is two lists to pair up, see `zip`.",
    ),
    (
        r"'float' (?:object is not iterable|has no len)",
        "{part} needs something with items, but on this input it has a single number. NumPy's "
        "arithmetic works on one number and on a whole array alike, with no loop or `len`.",
    ),
    (
        r"'(?:int|numpy.\w+\d+)' (?:object is not iterable|has no len)|of unsized object",
        "{part} needs something with items, but on this input it has a single number.",
    ),
    (
        r"unhashable type: '([\w.]+)'",
        "A `{0}` cannot be a dictionary's key or a set's member, since it can change. Turn it into "
        "a tuple first.",
    ),
    (
        r"only (?:length-1|0-dimensional|size-1) arrays|doesn't define __round__",
        "{part} works on one number, but is given a whole array. The `math` module, `int`, `float` "
        "and `round` take one number at a time; NumPy's functions and `astype` take arrays.",
    ),
    (
        r"(?:operand|not supported between).*'dict'",
        "{part} does arithmetic or a comparison on a whole dictionary. Pick out the entry that you "
        "need by its key.",
    ),
    (
        r"(?:operand|not supported between).*'(?:list|tuple|range)'|can't multiply sequence"
        r"|can only concatenate (?:list|tuple)",
        "{part} treats a list or tuple as a number or an array. Pick one item out of it, or make "
        "it an array with `np.array` to work on all its items at once.",
    ),
    (
        r"(?:operand|not supported between).*'str'|concatenate str|expected str instance",
        "{part} mixes text and numbers. Convert with `int` or `str`: '1' is not 1.",
    ),
    (
        r"'bitwise_\w+' not supported|operand type.* for [&|^]:",
        "In {part}, `&`, `|` or `^` is applied to floats. They are for True and False, and each "
        "comparison needs its own brackets. A power is written `**`.",
    ),
    (
        r"invalid literal for int\(\) with base (\d+): (.*) \[",
        "{part} cannot read {1} as a number in base {0}. Every character must be a digit, but "
        "`bin` starts with 0b, a float is written as 1.0, and a Boolean as True.",
    ),
    (
        r"'([\w.]+)' object has no attribute '(\w+)'",
        "{subject} is a `{0}`, which has no `{1}`. Look at the line that gave it its value: lists "
        "have `append`, arrays have `shape` and `sum`, and dictionaries have keys.",
    ),
    (
        r"missing \d+ required|takes exactly|positional arguments? but|unexpected keyword"
        r"|multiple values for",
        "{part} does not give {subject} the arguments that it takes. Compare the call with its "
        "definition or its use in the lesson; some options can be given only by name.",
    ),
    (
        r"Cannot interpret .* as a data type|Field elements must be",
        "In {part}, the second argument is taken for the type of the numbers. A shape, or the "
        "arrays to join, must go in as one argument, in brackets of their own.",
    ),
    (
        r"inhomogeneous shape|setting an array element with a sequence",
        "{part} needs rows of equal length, and a single number for each place. Here something "
        "that should be one number is a list or array.",
    ),
    (
        r"cannot reshape array of size (\d+) into shape (\S+)",
        "{part} cannot lay {0} numbers out in the shape {1}: reshaping keeps their number.",
    ),
    (
        r"axis (-?\d+) is out of bounds for array of dimension (\d+)",
        "{part} asks for axis {0}, but the array has {1}, counted from 0. Picking one index, or "
        "summing along an axis, takes an axis away.",
    ),
    (
        r"ZeroDivisionError",
        "{part} divides by 0 on this input. Is that the number that you mean to divide by?",
    ),
    (
        r"empty sequence|iterable argument is empty|zero-size array",
        "{part} looks for the best of nothing: on this input, what it is given is empty.",
    ),
    (
        r"OverflowError|negative integer powers",
        "A number in {part} does not fit into a float or a NumPy integer. Python's own int, with "
        "operators such as `**`, has no limit.",
    ),
    (r"pop from empty", "{part} runs more times than the list has items. Which count is off?"),
    (r"NotFittedError", "{part} uses a model that has not been trained. Call its `fit` first."),
    (
        r"inconsistent numbers of samples|Number of labels=",
        "In {part}, the samples and the labels differ in number. Each sample needs one label.",
    ),
    (
        r"has (\d+) features, but .* expecting (\d+)|Expected 2D array",
        "In {part}, the model is not given the kind of table that it needs: one sample to a row, "
        "with the columns that it was trained on. Is this the model, and the array, that you mean?",
    ),
    (r"RecursionError", "Your function calls itself again and again, in {part}."),
    (
        r"changed size during iteration|does not support item assignment",
        "{part} changes something that cannot be changed here. Build a new list or dictionary.",
    ),
]
