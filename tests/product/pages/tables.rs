//! Claims about order, about tables as a whole, and about values.

use crate::cases::Cases;

const ORDERS: &str = "<table><thead><tr><th>Item<th>Price<th>Due<th>Status<tbody>
    <tr><td>Kettle<td>$1,000.00<td>Dec 31, 2030<td>Paid
    <tr><td>Mug<td>$90.50<td>Jan 2, 2031<td>Paid
    <tr><td>Spoon<td>$9.50<td>Feb 1, 2031<td>Paid
    <tfoot><tr><td>All<td id=total>$1,100.00<td><td></table><p>Total: <b>$1,100.00</b>";

const SORTED: &str = r#"Verify the "Price" column is sorted descending"#;
const ALL_PAID: &str = r#"Verify every row has "Paid" in "Status""#;
const ADDS_UP: &str = r#"Verify the sum of the "Price" column is the text of "Total""#;

#[test]
fn a_table_is_judged_by_what_its_cells_mean() {
    let mut cases = Cases::new();
    let (by_date, before) =
        (r#"Verify the "Due" column is sorted ascending"#, r#"Verify "Kettle" appears before "Mug""#);
    let none_late = r#"Verify no row has "Late" in "Status""#;
    cases.passes("all hold", ORDERS, &[SORTED, by_date, before, ALL_PAID, none_late, ADDS_UP]);
    cases.fails("order", &ORDERS.replace("$9.50", "$95"), &[SORTED], &[r#""$90.50" comes before "$95""#]);
    cases.fails("texts", ORDERS, &[r#"Verify "Spoon" appears before "Mug""#], &[r#"the order is "Mug", "Spoon""#]);
    cases.fails("one row", &ORDERS.replace("2031<td>Paid", "2031<td>Not paid"), &[ALL_PAID], &["row 2 has"]);
    cases.fails("sum", &ORDERS.replace("$9.50", "$9.60"), &[ADDS_UP], &["1100.1"]);
    cases.fails("no rows", "<table><tr><th>Status</table>", &[ALL_PAID], &["no rows"]);
    cases.fails("no column", &ORDERS.replace("Status", "State"), &[none_late], &["State"]);
    cases.check();
}

#[test]
fn a_fixed_header_a_groups_row_and_a_filter_are_not_taken_for_data() {
    let mut cases = Cases::new();
    let scrolling = |rows: &str| {
        let part = |inside: &str| format!("<table width=300 style='table-layout: fixed'>{inside}</table>");
        let [head, body, foot] = ["<thead><tr><th>Name<th>Status", rows, "<tfoot><tr><th>Name<th>Status"].map(part);
        format!("<div><div>{head}</div><div style='overflow: auto'>{body}</div><div>{foot}</div></div><br>")
    };
    let paid = scrolling("<tr class=group><td colspan=2>Rome<tr><td>Ann<td>Paid<tr><td>Bob<td>Paid");
    let filter = "<select><option>Bob<option>Ann</select>";
    cases.passes("one", &format!("{filter}{paid}"), &[ALL_PAID, r#"Verify "Ann" appears before "Bob""#]);
    let flat = "<thead><tr><th><div style='height: 0; overflow: hidden'>Name</div><th><tbody><tr><td>Ann<td>Paid";
    cases.passes("flat header", &scrolling(flat), &[ALL_PAID]);
    let two = paid + &scrolling("<tr><td>Cy<td>Late");
    cases.fails("second", &two, &[r#"Verify "Late" is not visible in the second table"#], &["it is visible"]);
    let no_value = ORDERS.replace("Jan 2, 2031", "-");
    cases.fails("dash", &no_value, &[r#"Verify every row has a value in "Due""#], &["row 2 has"]);
    cases.check();
}

#[test]
fn a_cell_that_rows_share_belongs_to_each_and_is_summed_once() {
    let mut cases = Cases::new();
    let shared = "<table><thead><tr><th>Customer<th>Price<th>Status<tbody>
        <tr><td rowspan=2>Acme<td rowspan=2>$5<td>Paid<tr><td>Late<tr><td>Bolt<td>$7<td>Paid</table><p>Total: $12";
    let (named, listed) = (
        r#"Verify every row has a value in "Customer""#,
        "Verify the table has the rows:\n| Customer | Status |\n| Acme | Late |",
    );
    cases.passes("shared", shared, &[named, listed, ADDS_UP, r#"Verify "Late" is not visible in the "Bolt" row"#]);
    cases.fails("second line", shared, &[r#"Verify "Late" is not visible in the "Acme" row"#], &["it is visible"]);
    cases.check();
}

#[test]
fn a_row_of_totals_is_told_from_a_customer_of_that_name_and_read_by_column() {
    let mut cases = Cases::new();
    let customer = "<table><tr><th>Customer<th>Status<tr><td>Shell<td>Paid<tr><td>Total<td>Late</table>";
    cases.fails("customer", customer, &[ALL_PAID], &["row 2 has"]);
    let totals = "<table><tr><th>Item<th>Count<th>Price<th>Currency
        <tr><td>Mug<td>1<td>2<td>EUR<tr><td>Cup<td>4<td>6<td>EUR<tr><td>Total<td>5<td>8<td>EUR</table>";
    cases.passes("each column", totals, &[ADDS_UP, &ADDS_UP.replace("Price", "Count")]);
    cases.fails("swapped", &totals.replace("<td>5<td>8", "<td>8<td>5"), &[ADDS_UP], &[r#"the other is "5""#]);
    cases.check();
}
