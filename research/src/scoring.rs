//! Ranking metrics (Top-k, MRR, MAP and EXAM). For tied scores, each is the exact mean over all orders of the tie.

/// For each position in a shuffled group, from 0, the chance that the first correct candidate is there.
fn first_place_chances(size: usize, right: usize) -> impl Iterator<Item = f64> {
    (0..(size + 1).saturating_sub(right).min(size)).scan(1.0, move |none_yet, place| {
        let chance = *none_yet * right as f64 / (size - place) as f64;
        *none_yet -= chance;
        Some(chance)
    })
}

/// The chance that a random order puts a correct candidate among the first `top`.
pub fn chance_in_top(is_right: &[bool], top: usize) -> f64 {
    first_place_chances(is_right.len(), is_right.iter().filter(|&&is_right| is_right).count()).take(top).sum()
}

pub const COLUMNS: &str = "| Top-1 | Top-5 | Top-10 | MRR | MAP | EXAM |\n|---|--:|--:|--:|--:|--:|--:|";

/// One bug's metrics, in the order of [`COLUMNS`]. If no faulty line is a candidate, that is a miss, with an EXAM of 1.
pub fn figures(scores: &[f64], is_right: &[bool], faulty_lines: usize, statements: usize) -> [f64; 6] {
    let mut ranked: Vec<_> = scores.iter().map(|score| (score * 1e9).round()).zip(is_right.iter().copied()).collect();
    ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut figures = [0.0, 0.0, 0.0, 0.0, 0.0, f64::from(!is_right.contains(&true))];
    let (mut above, mut right_above) = (0, 0);
    for tied in ranked.chunk_by(|a, b| a.0 == b.0) {
        let right = tied.iter().filter(|line| line.1).count();
        if right == 0 {
            above += tied.len();
            continue;
        }
        let chances =
            if right_above == 0 { Vec::from_iter(first_place_chances(tied.len(), right)) } else { Vec::new() };
        for (offset, chance) in chances.into_iter().enumerate() {
            let place = (above + offset + 1) as f64;
            let values = [
                f64::from(place <= 1.0),
                f64::from(place <= 5.0),
                f64::from(place <= 10.0),
                1.0 / place,
                0.0,
                place / statements as f64,
            ];
            figures.iter_mut().zip(values).for_each(|(figure, value)| *figure += chance * value);
        }
        for offset in 0..tied.len() {
            let right_before = right_above as f64 + (offset * (right - 1)) as f64 / (tied.len() - 1).max(1) as f64;
            figures[4] += right as f64 / tied.len() as f64 * (right_before + 1.0)
                / (above + offset + 1) as f64
                / faulty_lines as f64;
        }
        (above, right_above) = (above + tied.len(), right_above + right);
    }
    figures
}

pub fn mean(figures: &[[f64; 6]]) -> [f64; 6] {
    std::array::from_fn(|column| figures.iter().map(|row| row[column]).sum::<f64>() / figures.len() as f64)
}

pub fn print_row(name: &str, figures: &[[f64; 6]]) {
    let [one, five, ten, mrr, map, exam] = mean(figures);
    println!(
        "| {name} | {:.1}% | {:.1}% | {:.1}% | {mrr:.3} | {map:.3} | {exam:.3} |",
        one * 100.0,
        five * 100.0,
        ten * 100.0
    );
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tie_scores_the_mean_of_its_orders() {
        // The faulty line is second or third, with equal chance.
        let [one, five, _, mrr, map, exam] = super::figures(&[0.9, 0.5, 0.5], &[false, true, false], 1, 10);
        assert_eq!((one, five, exam), (0.0, 1.0, 0.25));
        assert!((mrr - 5.0 / 12.0).abs() < 1e-12 && (map - mrr).abs() < 1e-12);
    }
}
