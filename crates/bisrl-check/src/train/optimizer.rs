//! Adam on bags of candidates, of which only some are known to hold the error.

use bisrl_maxent::exp;
use fastrand::Rng;

use crate::network::{Features, HIDDEN, INPUTS, Network};

const BATCH: usize = 64;
const RATE: f32 = 0.006;
const DECAY: f32 = 0.05;

/// What a candidate is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    /// The pair's error, or one account of it.
    Error,
    /// A wrong account of the error's words.
    Rival,
    /// Nothing to do with any error.
    Sound,
}

pub(super) struct Item {
    pub(super) network: usize,
    pub(super) features: Features,
    pub(super) label: Label,
}

/// The candidates of a pair, and its weight.
pub(super) type Bag = (Vec<Item>, f32);

pub(super) fn initial(random: &mut Rng) -> Network {
    let mut network = Network::zeros();
    network.0.as_flattened_mut().fill_with(|| 0.3 * (random.f32() - 0.5));
    network
}

/// The slope of the loss in each item's log odds. With `E`, `R` and `S` the summed odds of the
/// three labels, the loss is `ln((1 + E + R) / E) + ln(1 + S)`.
fn slopes(items: &[Item], odds: &[f32]) -> Vec<f32> {
    let mut sums = [0.0; 3];
    items.iter().zip(odds).for_each(|(item, odds)| sums[item.label as usize] += odds);
    let [error, rival, sound] = sums;
    let slope = |(item, odds): (&Item, &f32)| match item.label {
        Label::Error => odds / (1.0 + error + rival) - odds / error,
        Label::Rival => odds / (1.0 + error + rival),
        Label::Sound => odds / (1.0 + sound),
    };
    items.iter().zip(odds).map(slope).collect()
}

fn add_gradient(networks: &[Network], (items, weight): &Bag, gradients: &mut [Network]) {
    let odds: Vec<_> =
        items.iter().map(|item| exp(networks[item.network].log_odds(&item.features))).collect();
    for (item, slope) in
        items.iter().zip(slopes(items, &odds)).filter(|(_, slope)| slope.abs() > 1e-4)
    {
        let (network, gradient) = (&networks[item.network], &mut gradients[item.network].0);
        let (hidden, slope) = (network.hidden(&item.features), slope * weight);
        let back: [f32; HIDDEN] = std::array::from_fn(|unit| {
            f32::from(hidden[unit] > 0.0) * slope * network.0[INPUTS][unit]
        });
        gradient[INPUTS].iter_mut().zip(hidden).for_each(|(sum, unit)| *sum += slope * unit);
        for (input, value) in item.features.active() {
            gradient[input].iter_mut().zip(back).for_each(|(sum, back)| *sum += value * back);
        }
    }
}

/// The rate falls in a straight line from `pace` times its usual value to 0.
pub(super) fn fit(
    networks: &mut [Network],
    mut bags: Vec<Bag>,
    epochs: usize,
    pace: f32,
    random: &mut Rng,
) {
    let [mut gradients, mut means, mut squares] =
        [(); 3].map(|()| vec![Network::zeros(); networks.len()]);
    let (steps, mut step) = (epochs * bags.len().div_ceil(BATCH), 0);
    for _ in 0..epochs {
        random.shuffle(&mut bags);
        for batch in bags.chunks(BATCH) {
            batch.iter().for_each(|bag| add_gradient(networks, bag, &mut gradients));
            step += 1;
            let warming = (step as f32 / 50.0).min(1.0);
            let rate = pace * RATE * warming * (1.0 - step as f32 / steps as f32);
            for at in 0..networks.len() {
                let [weights, slopes, means, squares] =
                    [&mut networks[at], &mut gradients[at], &mut means[at], &mut squares[at]]
                        .map(|network| network.0.as_flattened_mut());
                for (((weight, slope), mean), square) in
                    weights.iter_mut().zip(slopes).zip(means).zip(squares)
                {
                    // The small terms keep both averages from becoming subnormal, which is slow.
                    *mean = 0.9 * *mean + 0.1 * *slope + 1e-20;
                    *square = 0.99 * *square + 0.01 * *slope * *slope + 1e-20;
                    *weight -= rate * (*mean / (square.sqrt() + 1e-2) + DECAY * *weight);
                    *slope = 0.0;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let network = initial(&mut Rng::with_seed(1));
        let labels = [Label::Error, Label::Error, Label::Rival, Label::Sound];
        let item = |(at, label): (usize, Label)| Item {
            network: 0,
            features: Features::new().with([at as f32, 2.0]),
            label,
        };
        let bag = (labels.into_iter().enumerate().map(item).collect::<Vec<_>>(), 1.0);
        let loss = |network: &Network| {
            let odds: Vec<_> =
                bag.0.iter().map(|item| network.log_odds(&item.features).exp()).collect();
            let error = odds[0] + odds[1];
            ((1.0 + error + odds[2]) / error).ln() + odds[3].ln_1p()
        };
        let mut gradients = [Network::zeros()];
        add_gradient(std::slice::from_ref(&network), &bag, &mut gradients);
        for (row, unit) in
            [1, INPUTS].into_iter().flat_map(|row| (0..8).map(move |unit| (row, unit)))
        {
            let mut moved = network.clone();
            moved.0[row][unit] += 1e-3;
            let slope = (loss(&moved) - loss(&network)) / 1e-3;
            assert!((slope - gradients[0].0[row][unit]).abs() < 2e-3, "{row} {unit}");
        }
    }
}
