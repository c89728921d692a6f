//! Comparing a picture with its baseline.

use std::io::Cursor;

use image::RgbaImage;
use png::{ColorType, Compression, Decoder, Encoder, Transformations};

/// How far apart two colours may be and still count as one, as a squared distance in YIQ: about 10 of 255 levels of
/// grey. The usual 0.1 in place of 0.04 takes a light grey panel for a white one.
const COLOUR_THRESHOLD: f32 = 35_215.0 * 0.04 * 0.04;
/// How strongly what has not changed shows in the picture of the difference.
const FADED: f32 = 0.15;
/// A small file can claim any size.
const MOST_PIXELS: u64 = 16_000_000;

type Size = (u32, u32);

pub(crate) struct Comparison {
    old_size: Size,
    new_size: Size,
    /// Not counting those that only smooth an edge.
    differing: u64,
    marked: RgbaImage,
}

impl Comparison {
    /// Of two PNGs. The error says why one cannot be read.
    pub(crate) fn of(old: &[u8], new: &[u8]) -> Result<Self, String> {
        let (old, new) = (decode(old)?, decode(new)?);
        let (old_size, new_size) = (old.dimensions(), new.dimensions());
        // The difference has the size of the first, and marks what the second lacks.
        let (larger, smaller) = if area(old_size) > area(new_size) { (old, new) } else { (new, old) };
        // Smoothed edges are sought among the neighbours in both, which only pictures of one size are sure to have.
        let forgives_edges = old_size == new_size;
        let found =
            dify::diff::get_results(larger, smaller, COLOUR_THRESHOLD, forgives_edges, Some(FADED), &None, &None);
        let (differing, marked) = found.ok_or("the comparison gave no result")?;
        Ok(Self { old_size, new_size, differing: differing.unsigned_abs().into(), marked })
    }

    /// What sets the two apart, unless that is within `allowance`, which is given the number of pixels.
    pub(crate) fn objection(&self, allowance: impl FnOnce(u64) -> u64) -> Option<String> {
        let Self { old_size: (old_width, old_height), new_size: (width, height), differing, .. } = self;
        if self.old_size != self.new_size {
            return Some(format!("it is {width}x{height} pixels, and its baseline is {old_width}x{old_height}"));
        }
        let (all, allowed) = (area(self.new_size), allowance(area(self.new_size)));
        let beyond = if allowed > 0 { format!(", and {allowed} may") } else { String::new() };
        let percent = *differing as f64 * 100.0 / all as f64;
        (*differing > allowed).then(|| format!("{differing} of {all} pixels ({percent:.3}%) differ{beyond}"))
    }

    /// A PNG that has the differing pixels in red on a faded copy.
    pub(crate) fn difference(&self) -> Option<Vec<u8>> {
        encode(&self.marked)
    }
}

/// Whether a PNG has one colour only.
pub(crate) fn is_flat(png: &[u8]) -> bool {
    decode(png).map(RgbaImage::into_raw).is_ok_and(|bytes| bytes.get(4..).is_some_and(|rest| bytes.starts_with(rest)))
}

fn area((width, height): Size) -> u64 {
    u64::from(width) * u64::from(height)
}

/// Of any kind, since a tool that shrinks PNGs may have been over the baselines.
fn decode(png: &[u8]) -> Result<RgbaImage, String> {
    let mut decoder = Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    let size = reader.output_buffer_size().filter(|_| area((width, height)) <= MOST_PIXELS);
    let mut bytes = vec![0; size.ok_or_else(|| format!("{width}x{height} pixels are over the limit"))?];
    let frame = reader.next_frame(&mut bytes).map_err(|error| error.to_string())?;
    if frame.color_type == ColorType::GrayscaleAlpha {
        bytes = bytes.chunks_exact(2).flat_map(|pixel| [pixel[0], pixel[0], pixel[0], pixel[1]]).collect();
    }
    RgbaImage::from_raw(width, height, bytes).ok_or_else(|| "its colours are of an unknown kind".to_owned())
}

fn encode(image: &RgbaImage) -> Option<Vec<u8>> {
    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, image.width(), image.height());
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header().ok()?;
    writer.write_image_data(image.as_raw()).and_then(|()| writer.finish()).ok()?;
    Some(png)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// White, and 10 pixels wide, with its first row in this grey.
    fn png(height: u32, grey: u8) -> Vec<u8> {
        let data = [[grey, grey, grey, 255].repeat(10), [255; 4].repeat(10 * (height as usize - 1))].concat();
        encode(&RgbaImage::from_raw(10, height, data).unwrap()).unwrap()
    }

    fn objection(new: &[u8], allowed: u64) -> Option<String> {
        Comparison::of(&png(10, 255), new).unwrap().objection(|_| allowed)
    }

    #[test]
    fn a_faint_change_of_colour_counts_and_an_invisible_one_does_not() {
        assert_eq!(objection(&png(10, 240), 9).unwrap(), "10 of 100 pixels (10.000%) differ, and 9 may");
        assert_eq!([objection(&png(10, 240), 10), objection(&png(10, 252), 0)], [None, None]);
    }

    #[test]
    fn another_size_differs_whatever_the_tolerance_and_has_a_picture_of_the_difference() {
        assert_eq!(objection(&png(11, 255), 1000).unwrap(), "it is 10x11 pixels, and its baseline is 10x10");
        assert!(!is_flat(&Comparison::of(&png(10, 255), &png(11, 255)).unwrap().difference().unwrap()));
        assert!(is_flat(&png(10, 255)));
    }

    #[test]
    fn a_baseline_that_is_cut_short_is_an_error() {
        assert!(Comparison::of(&png(10, 0)[..40], &png(10, 0)).is_err());
    }
}
