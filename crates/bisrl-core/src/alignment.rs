use crate::{Error, Span};

/// Links between the words of a pair, source first, sorted and without repeats.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alignment {
    links: Vec<(usize, usize)>,
}

impl Alignment {
    /// The alignment of these links, in any order.
    pub fn new(links: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut links: Vec<_> = links.into_iter().collect();
        links.sort_unstable();
        links.dedup();
        Self { links }
    }

    /// The links.
    #[inline]
    pub fn links(&self) -> &[(usize, usize)] {
        &self.links
    }

    /// Whether these two words are linked.
    pub fn contains(&self, source: usize, target: usize) -> bool {
        self.links.binary_search(&(source, target)).is_ok()
    }

    /// The same links with the sides exchanged.
    pub fn swapped(&self) -> Self {
        Self::new(self.links.iter().map(|&(source, target)| (target, source)))
    }

    /// The links inside both spans, as a share of those that touch either; 0 if none does.
    pub fn overlap(&self, source: Span, target: Span) -> f32 {
        let (mut both, mut either) = (0u32, 0u32);
        for &(left, right) in &self.links {
            let (left, right) = (source.contains(left), target.contains(right));
            both += u32::from(left & right);
            either += u32::from(left | right);
        }
        both as f32 / either.max(1) as f32
    }

    /// Checks the links against the lengths of the source and the target.
    ///
    /// # Errors
    /// The first link out of range.
    pub fn validate(&self, source: usize, target: usize) -> Result<(), Error> {
        match self.links.iter().find(|link| link.0 >= source || link.1 >= target) {
            Some(&link) => Err(Error::LinkOutOfRange { link, words: (source, target) }),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlap_counts_the_links_that_leave_a_span() {
        let alignment = Alignment::new([(1, 1), (0, 0), (1, 3), (4, 4), (0, 0)]);
        assert_eq!(alignment.overlap(Span::new(0, 2), Span::new(0, 2)), 2.0 / 3.0);
        assert_eq!(alignment.overlap(Span::word(2), Span::word(2)), 0.0);
        assert!(alignment.validate(5, 5).is_ok() && alignment.validate(5, 4).is_err());
    }
}
