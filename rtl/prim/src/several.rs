/// `count` fresh signals, registers or blocks, for a field whose length is a parameter.
pub fn several<T: Default>(count: usize) -> Vec<T> {
    std::iter::repeat_with(T::default).take(count).collect()
}
