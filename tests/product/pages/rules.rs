//! Steps that state a rule and not the data of the day, on a table and on a list.

use crate::cases::Cases;

/// As an admin site draws one: a menu that is a table too, sort priorities in the headings, and icons as values.
const ORDERS: &str = r#"<style>thead { text-transform: uppercase } img { width: 12px; height: 12px }</style>
    <nav><table><tr><th scope=row><a href=/a>Users</a><td>Add<tr><th scope=row><a href=/a>Groups</a><td>Add</table></nav>
    <table><thead><tr><th><input type=checkbox><th><div style="float:right">1</div><div><a href=/o>Order</a></div>
      <th>Order date<th><a href=/o>Price&nbsp;▼</a><svg width=9 height=9></svg><th>Status<th>Paid<th><tbody>
    <tr><td><input type=checkbox><th scope=row>Steel kettle<td>Dec 31, 2030<td><s>$30</s> $24.00<td>Shipped
      <td><img alt=True><td><button>Delete</button>
    <tr><td><input type=checkbox><th scope=row>Glass kettle<td>Feb 1, 2031<td>$100.00<td>New
      <td><img alt=False><td><button>Delete</button>
    <tr><td><input type=checkbox><th scope=row>Mug<td>Jan 2, 2031<td>$9.50<td>Shipped
      <td><img alt=True><td><button>Delete</button></table>
    <p><span>Total</span> <b>$133.50</b><p><label>Cost <input value=24></label>
    <label>Email <input type=email value=nobody></label> <label>Code <input aria-invalid=true></label>
    <script>onclick = ({ target }) => { target.closest('button')?.closest('tr').remove() }</script>"#;

const TODOS: &str = r#"<style>:checked + label { text-decoration: line-through } [type=checkbox] { opacity: 0 }</style>
    <ul><li><div><input type=checkbox><label>Apples</label> <button aria-label=Drop></button></div>
      <li><div><input type=checkbox><label>Bread</label> <button aria-label=Drop></button></div>
      <li><div><input type=checkbox><label>Cheese</label> <button aria-label=Drop></button></div></ul>
    <footer><span><b>3</b> items left</span><ul><li><a href=#a>All</a><li><a href=#b>Active</a></ul></footer>
    <script>onchange = () => document.querySelector('b').textContent--</script>"#;

const CARDS: &str = r#"<div><div class=product><h3>Steel kettle</h3><p><del>$5</del> $24</p><button>Add</button></div>
    <div class=product><h3>Glass kettle</h3><p>$100</p><button>Add</button></div>
    <div class=product><h3>Mug</h3><p>$9.50</p><button>Add</button></div></div><p>Spend $50 for a gift"#;

const COUNT: &str = "Remember the count of rows as n";
const ONE_FEWER: &str = r#"Verify the count of rows is 1 less than "${n}""#;
const TICK: &str = "Check the checkbox in the second row";
const IS_TICKED: &str = r#"Verify the checkbox in the row "${x}" is checked"#;
const CHEAPEST: &str =
    r#"Verify the "Order" of the row with the lowest "Price" among rows with "kettle" is "Steel kettle""#;
const CHEAPEST_CARD: &str = r#"Verify the name of the row with the lowest amount is "Mug""#;
const SORTED: &str = "Verify the list is sorted ascending";

#[test]
fn a_rule_holds_whatever_the_data_and_fails_where_it_is_broken() {
    let mut cases = Cases::new();
    let on_table = [
        COUNT,
        r#"Remember the count of rows with "Lost" in the table as none"#,
        r#"Verify the count of checked checkboxes is "${none}""#,
        r#"Remember the sum of the "Price" column as sum"#,
        r#"Remember the number in "Total" as total"#,
        r#"Verify the sum of the "Price" column is "${total}""#,
        r#"Verify the text of "Total" is the same number as "${sum}""#,
        r#"Remember the text of the "Order" cell in the second row as x"#,
        TICK,
        IS_TICKED,
        "Verify the count of checked checkboxes is 1",
        r#"Verify the "Status" cell in the row "${x}" is "New""#,
        r#"Verify the "Paid" cell in the row "${x}" is "False""#,
        r#"Verify the "Order" of the row with the highest "Order date" is "${x}""#,
        r#"Verify the lowest value of the "Price" column is 9.5"#,
        r#"Remember the lowest "Price" among rows with "kettle" as price"#,
        r#"Verify the value of "Cost" is the same number as "${price}""#,
        CHEAPEST,
        CHEAPEST_CARD,
        r#"Verify the count of rows is "${n}""#,
        r#"Click "Delete" in the row "${x}""#,
        ONE_FEWER,
        "Verify there are 2 rows",
        r#"Verify no row has "${x}" in "Order""#,
        r#"Verify the sum of the "Price" column is 100 less than "${sum}""#,
        r#"Verify "$30" is struck out"#,
        r#"Verify "$24.00" is not struck out"#,
        r#"Verify "Email" is invalid"#,
        r#"Verify "Code" is invalid"#,
        r#"Verify "Cost" is not invalid"#,
    ];
    cases.passes("a table", ORDERS, &on_table);
    let on_list = [
        SORTED,
        COUNT,
        r#"Verify the count of list items in the first list is "${n}""#,
        r#"Remember the text of "items left" as left"#,
        r#"Remember the text of the second list item in the first list as x"#,
        TICK,
        IS_TICKED,
        r#"Verify "Bread" is struck out"#,
        r#"I should see the element "li :checked + :contains('Bread')""#,
        r#"I should not see the element "li :checked + label:contains('Apples')""#,
        r#"Verify the text of "items left" is 1 less than "${left}""#,
        r#"Verify the count of unchecked checkboxes is 1 less than "${n}""#,
    ];
    cases.passes("a list", TODOS, &on_list);
    let dearest = r#"Verify the name of the row with the highest amount among rows with "kettle" is "Glass kettle""#;
    cases.passes("cards", CARDS, &[CHEAPEST_CARD, dearest]);

    cases.fails("nothing deleted", ORDERS, &[COUNT, ONE_FEWER], &[r#"it is "3""#]);
    cases.fails("another is cheaper", &ORDERS.replace("$100.00", "$20"), &[CHEAPEST], &["Glass kettle"]);
    cases.fails("a tie", &CARDS.replace("$100", "$9.50"), &[CHEAPEST_CARD], &["a tie", "Glass kettle", "Mug"]);
    cases.fails("out of order", &TODOS.replace("Apples", "Pears"), &[SORTED], &[r#""Pears" comes before "Bread""#]);
    for (step, why) in [
        (r#"Verify the lowest value of the "Price" column is greater than 20"#, "$9.50"),
        (r#"Verify the text of "Total" is the same number as "133""#, "$133.50"),
        (r#"Verify the "Paid" cell in the row "Mug" is "False""#, "True"),
        ("Verify the count of unchecked checkboxes is 3", r#"it is "4""#),
        (r#"Verify "$24.00" is struck out"#, "no line through it"),
        (r#"Verify "Cost" is invalid"#, "the browser accepts it"),
    ] {
        cases.fails(step, ORDERS, &[step], &[why]);
    }
    cases.check();
}
