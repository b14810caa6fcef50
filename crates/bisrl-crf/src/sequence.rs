use bisrl_maxent::Feature;

/// The attributes of each item of a sequence. Clear and refill it to avoid allocation.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sequence {
    plain: Vec<Feature>,
    valued: Vec<(Feature, f32)>,
    /// Where each item ends in `plain` and in `valued`.
    ends: Vec<(usize, usize)>,
}

impl Sequence {
    /// An empty sequence.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes the items and keeps their memory.
    pub fn clear(&mut self) {
        self.plain.clear();
        self.valued.clear();
        self.ends.clear();
    }

    /// Adds an item whose attributes all have the weight 1.
    #[inline]
    pub fn push(&mut self, attributes: &[Feature]) {
        self.plain.extend_from_slice(attributes);
        self.ends.push((self.plain.len(), self.valued.len()));
    }

    /// Adds an item with attributes of weight 1 and `valued` ones of any weight, which are slower.
    pub fn push_valued(&mut self, attributes: &[Feature], valued: &[(Feature, f32)]) {
        self.valued.extend_from_slice(valued);
        self.push(attributes);
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = (&[Feature], &[(Feature, f32)])> {
        let starts = std::iter::once(&(0, 0)).chain(&self.ends);
        starts
            .zip(&self.ends)
            .map(|(start, end)| (&self.plain[start.0..end.0], &self.valued[start.1..end.1]))
    }
}
