//! The arc-standard transition system. Its arcs have coarse labels, which serve as features.

/// Shifts the next word, or makes one of the stack's top two the head of the other.
pub(super) type Action = u8;

pub(super) const SHIFT: Action = 0;
/// The actions from 1 up to this attach leftwards, and the rest rightwards.
pub(super) const FIRST_RIGHT: Action = 4;
pub(super) const ACTIONS: usize = 6;

/// The action that makes an arc.
pub(super) fn arc(relation: &str, leftwards: bool) -> Action {
    match (leftwards, relation.split(':').next().unwrap_or_default()) {
        (true, "nsubj" | "csubj" | "expl") => 1,
        (true, "case" | "mark" | "cc" | "cop" | "aux" | "punct" | "det") => 2,
        (true, _) => 3,
        (false, "obj" | "iobj" | "ccomp" | "xcomp") => 4,
        (false, _) => 5,
    }
}

/// A dependent, and the action that attached it. All zeros stands for none.
#[derive(Clone, Copy, Default)]
pub(super) struct Child {
    pub(super) word: u16,
    pub(super) action: Action,
}

/// A subtree's dependents on one side.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    pub(super) outer: Child,
    pub(super) second: Child,
    pub(super) count: u8,
    /// A bit for each action that attached one.
    pub(super) actions: u32,
}

impl Side {
    fn with(self, word: u16, action: Action) -> Self {
        let (outer, count) = (Child { word, action }, (self.count + 1).min(4));
        Self { outer, second: self.outer, count, actions: self.actions | 1 << action }
    }

    fn key(&self) -> u64 {
        let words = u64::from(self.outer.word) << 10 | u64::from(self.second.word);
        let actions = u64::from(self.outer.action) << 5 | u64::from(self.second.action);
        (words << 10 | actions) << 34 | u64::from(self.count) << 31 | u64::from(self.actions)
    }
}

/// The top of a stack: a subtree, and through `below` all under it. Words count from 1.
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) head: u16,
    pub(super) first: u16,
    /// The subtree's last word, so the last that was shifted.
    pub(super) last: u16,
    pub(super) left: Side,
    pub(super) right: Side,
    /// The hash of all that features can see of this subtree.
    pub(super) key: u64,
    /// The hash of that for the whole stack. States that share it have the same future.
    pub(super) stack_key: u64,
    pub(super) below: u32,
    pub(super) previous: u32,
    pub(super) action: Action,
    pub(super) score: f32,
}

/// All the states of one search. State 0 is the empty stack.
pub(super) struct States(Vec<State>);

impl States {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        let mut states = Vec::with_capacity(capacity + 1);
        states.push(State::default());
        Self(states)
    }

    /// The actions that a state allows, as bits. A word takes its left dependents first, so that
    /// each tree has one derivation.
    #[inline]
    pub(super) fn allowed(&self, state: u32, words: usize) -> u32 {
        let top = &self[state];
        let right = (1 << ACTIONS) - (1 << FIRST_RIGHT);
        let left = if top.right.count == 0 { (1 << FIRST_RIGHT) - 2 } else { 0 };
        u32::from(usize::from(top.last) < words) | if top.below == 0 { 0 } else { left | right }
    }

    /// The state that an allowed action leads to.
    #[inline]
    pub(super) fn after(&self, previous: u32, action: Action, score: f32) -> State {
        let top = &self[previous];
        let under = &self[top.below];
        let mut next = if action == SHIFT {
            let word = top.last + 1;
            State { head: word, first: word, last: word, below: previous, ..State::default() }
        } else if action < FIRST_RIGHT {
            let left = top.left.with(under.head, action);
            State { left, first: under.first, below: under.below, ..*top }
        } else {
            State { right: under.right.with(top.head, action), last: top.last, ..*under }
        };
        let span = u64::from(next.head) << 32 | u64::from(next.first) << 16 | u64::from(next.last);
        next.key = bisrl_maxent::feature(0, [span, next.left.key(), next.right.key()]);
        next.stack_key = bisrl_maxent::combine(self[next.below].stack_key, next.key);
        State { previous, action, score, ..next }
    }

    pub(super) fn push(&mut self, state: State) -> u32 {
        self.0.push(state);
        self.0.len() as u32 - 1
    }

    /// The states that led to this one, from itself back to the first after the empty stack.
    pub(super) fn path(&self, state: u32) -> impl Iterator<Item = &State> {
        let states = std::iter::successors(Some(state), |&state| Some(self[state].previous));
        states.take_while(|&state| state != 0).map(|state| &self[state])
    }

    /// The head of each word in a final state; 0 for the root. Index 0 is unused.
    pub(super) fn heads(&self, state: u32) -> Vec<u16> {
        let mut heads = vec![0; usize::from(self[state].last) + 1];
        for state in self.path(state).filter(|state| state.action != SHIFT) {
            let side = if state.action < FIRST_RIGHT { &state.left } else { &state.right };
            heads[usize::from(side.outer.word)] = state.head;
        }
        heads
    }
}

impl std::ops::Index<u32> for States {
    type Output = State;

    #[inline(always)]
    fn index(&self, state: u32) -> &State {
        &self.0[state as usize]
    }
}

/// The actions that build a tree, given as for [`States::heads`] with each word's relation.
pub(super) fn derivation(heads: &[u16], relations: &[&str]) -> Vec<Action> {
    let heads = projective(heads);
    let mut missing = vec![0; heads.len()];
    heads[1..].iter().for_each(|&head| missing[usize::from(head)] += 1);
    let (mut actions, mut stack) = (Vec::new(), Vec::new());
    for word in 1..heads.len() {
        actions.push(SHIFT);
        stack.push(word);
        while let [.., under, top] = stack[..] {
            let (head, child) = match () {
                () if usize::from(heads[under]) == top => (top, under),
                () if usize::from(heads[top]) == under && missing[top] == 0 => (under, top),
                () => break,
            };
            actions.push(arc(relations[child], child < head));
            missing[head] -= 1;
            stack.truncate(stack.len() - 2);
            stack.push(head);
        }
    }
    actions
}

/// A tree of one root with its crossing arcs lifted, shortest first, until none is left.
fn projective(heads: &[u16]) -> Vec<u16> {
    let mut heads = heads.to_vec();
    loop {
        let crosses = |&word: &u16| {
            let head = heads[usize::from(word)];
            let up = |&word: &u16| (word != 0).then(|| heads[usize::from(word)]);
            let under = |inner| std::iter::successors(Some(inner), up).any(|above| above == head);
            !(word.min(head) + 1..word.max(head)).all(under)
        };
        let crossing = (1..heads.len() as u16).filter(crosses);
        match crossing.min_by_key(|&word| word.abs_diff(heads[usize::from(word)])) {
            Some(word) => heads[usize::from(word)] = heads[usize::from(heads[usize::from(word)])],
            None => return heads,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derivations_are_allowed_and_rebuild_their_trees() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut unchanged = 0;
        for size in (1..9).cycle().take(400) {
            let mut order: Vec<u16> = (1..=size).collect();
            random.shuffle(&mut order);
            let mut heads = vec![0; order.len() + 1];
            (1..order.len()).for_each(|at| heads[order[at] as usize] = order[random.usize(..at)]);
            let (mut states, mut state) = (States::with_capacity(0), 0);
            for action in derivation(&heads, &["dep"; 9]) {
                assert!(states.allowed(state, order.len()) >> action & 1 == 1);
                state = states.push(states.after(state, action, 0.0));
            }
            assert_eq!(states.allowed(state, order.len()), 0);
            assert_eq!(states.heads(state), projective(&heads));
            unchanged += usize::from(size > 3 && states.heads(state) == heads);
        }
        assert!(unchanged > 20);
    }
}
