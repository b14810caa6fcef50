use bisrl_core::Alignment;

/// Two words that may translate each other.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SoftLink {
    /// The source word.
    pub source: usize,
    /// The target word.
    pub target: usize,
    /// The probability of the link in this pair: the mean of the two directions' posteriors.
    pub posterior: f32,
    /// How well the two words translate each other wherever they stand, from 0 to 1.
    pub affinity: f32,
}

impl SoftLink {
    /// A link with these scores.
    pub fn new(source: usize, target: usize, posterior: f32, affinity: f32) -> Self {
        Self { source, target, posterior, affinity }
    }
}

/// What an aligner's training text says of one word alone.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Usage {
    /// How often the word occurs there.
    pub count: f32,
    /// The share of its uses that have a link.
    pub linked: f32,
}

/// What the two directions of an [`Aligner`](crate::Aligner) say of a pair.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Links {
    /// The target word that each source word chose.
    pub(crate) of_source: Vec<Option<usize>>,
    /// The source word that each target word chose.
    pub(crate) of_target: Vec<Option<usize>>,
    pub(crate) soft: Vec<SoftLink>,
    pub(crate) usage: [Vec<Usage>; 2],
}

impl Links {
    /// The scores of word pairs, sorted by source and then target. A pair that is left out has
    /// next to no probability and no affinity.
    pub fn soft(&self) -> &[SoftLink] {
        &self.soft
    }

    /// What is known of each source word, and of each target word.
    pub fn usage(&self) -> [&[Usage]; 2] {
        [&self.usage[0], &self.usage[1]]
    }

    /// The same links with the sides exchanged.
    pub fn swapped(mut self) -> Self {
        self.soft.iter_mut().for_each(|link| std::mem::swap(&mut link.source, &mut link.target));
        self.soft.sort_by_key(|link| link.source);
        self.usage.reverse();
        Self { of_source: self.of_target, of_target: self.of_source, ..self }
    }

    /// The links that both directions chose: few, precise and one to one.
    pub fn intersection(&self) -> Alignment {
        Alignment::new(self.agreed())
    }

    /// Koehn's grow-diag-final-and. It starts from the intersection, and adds the links of either
    /// direction that touch a link and have a free word; then those with two free words.
    pub fn grow_diag_final_and(&self) -> Alignment {
        const NEIGHBOURS: [(isize, isize); 8] =
            [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        let mut free = (vec![true; self.of_source.len()], vec![true; self.of_target.len()]);
        let mut links = Vec::with_capacity(free.0.len() + free.1.len());
        let mut take = |links: &mut Vec<_>, (source, target): (usize, usize), needed: u8| {
            if u8::from(free.0[source]) + u8::from(free.1[target]) >= needed {
                (free.0[source], free.1[target]) = (false, false);
                links.push((source, target));
            }
        };
        self.agreed().for_each(|link| take(&mut links, link, 2));
        let mut grown = 0;
        while let Some(&(source, target)) = links.get(grown) {
            for (down, right) in NEIGHBOURS {
                let link = (source.wrapping_add_signed(down), target.wrapping_add_signed(right));
                if self.chosen(link) {
                    take(&mut links, link, 1);
                }
            }
            grown += 1;
        }
        let backward = self.of_target.iter().zip(0..).filter_map(|(&s, t)| Some((s?, t)));
        self.forward().chain(backward).for_each(|link| take(&mut links, link, 2));
        Alignment::new(links)
    }

    fn forward(&self) -> impl Iterator<Item = (usize, usize)> {
        self.of_source.iter().zip(0..).filter_map(|(&target, source)| Some((source, target?)))
    }

    fn agreed(&self) -> impl Iterator<Item = (usize, usize)> {
        self.forward().filter(|&(source, target)| self.of_target[target] == Some(source))
    }

    fn chosen(&self, (source, target): (usize, usize)) -> bool {
        self.of_source.get(source) == Some(&Some(target))
            || self.of_target.get(target) == Some(&Some(source))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_takes_neighbours_and_then_links_of_two_free_words() {
        let links = Links {
            of_source: vec![Some(0), Some(0), None, Some(4), Some(0)],
            of_target: vec![Some(0), None, None, None, None, None, Some(0)],
            ..Links::default()
        };
        assert_eq!(links.intersection().links(), [(0, 0)]);
        assert_eq!(links.grow_diag_final_and().links(), [(0, 0), (1, 0), (3, 4)]);
    }
}
