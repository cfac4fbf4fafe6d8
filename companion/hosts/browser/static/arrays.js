// Lets a function take Python's bytes and contiguous numpy arrays, each as { data, shape }, with no copy.
export function takingArrays(task) {
  return (...given) => {
    const lent = given.map((each) => each?.getBuffer?.());
    try {
      return task(...given.map((each, index) => lent[index] ?? each));
    } finally {
      for (const each of lent) each?.release();
    }
  };
}
