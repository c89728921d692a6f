"""How the admin shows the shop, with the faults that a case can switch on by name."""

from decimal import Decimal
from typing import Any

from django.contrib import admin

from apps.shop.models import Category, Customer, Invoice, Line, Order, Product
from apps.visit import has_fault


@admin.register(Category)
class CategoryAdmin(admin.ModelAdmin):
    list_display = ("name", "id", "products")

    def products(self, category: Category) -> int:
        return int(category.product_set.count())


@admin.register(Product)
class ProductAdmin(admin.ModelAdmin):
    list_display = ("name", "category", "price", "stock")
    list_filter = ("category",)
    search_fields = ("name",)
    radio_fields = {"category": admin.HORIZONTAL}  # noqa: RUF012

    def get_form(self, *arguments: Any, **options: Any) -> Any:
        form = super().get_form(*arguments, **options)
        if has_fault("nothing is required"):
            for field in form.base_fields.values():
                field.required = False
        return form


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin):
    list_display = ("account", "email")
    search_fields = ("name",)

    @admin.display(description="Customer", ordering="name")
    def account(self, customer: Customer) -> str:
        return f"{customer.name} #{customer.pk}"

    def get_deleted_objects(self, customers: Any, request: Any) -> Any:
        summary = super().get_deleted_objects(customers, request)
        if has_fault("deletes before asking"):
            Customer.objects.filter(pk__in=[customer.pk for customer in customers]).delete()
        return summary


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin):
    list_display = ("__str__", "customer", "placed", "status", "total")
    list_filter = ("status",)
    show_facets = admin.ShowFacets.ALWAYS
    actions = ("mark_shipped",)

    @admin.action(description="Mark selected orders as shipped")
    def mark_shipped(self, request: Any, orders: Any) -> None:
        count = orders.update(status="shipped")
        self.message_user(request, f"{count} {'order was' if count == 1 else 'orders were'} marked as shipped.")

    def message_user(self, *arguments: Any, **options: Any) -> None:
        if not has_fault("no messages"):
            super().message_user(*arguments, **options)


class LineInline(admin.TabularInline):
    model = Line
    readonly_fields = ("amount",)
    extra = 0


@admin.register(Invoice)
class InvoiceAdmin(admin.ModelAdmin):
    list_display = ("__str__", "customer", "issued", "listed_total")
    readonly_fields = ("total",)
    inlines = (LineInline,)

    def total(self, invoice: Invoice) -> Decimal:
        lines = list(invoice.lines.all()) if invoice.pk else []
        if has_fault("total leaves out the last line"):
            lines = lines[:-1]
        return sum((line.amount() for line in lines), Decimal("0.00"))

    @admin.display(description="Total")
    def listed_total(self, invoice: Invoice) -> Decimal:
        if has_fault("list ignores quantities"):
            return sum((line.unit_price for line in invoice.lines.all()), Decimal("0.00"))
        return self.total(invoice)
