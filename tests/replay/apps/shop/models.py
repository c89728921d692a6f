"""The shop's tables. data/admin.sql fills them."""

from decimal import Decimal

from django.db import models

STATUSES = {"pending": "Pending", "shipped": "Shipped", "cancelled": "Cancelled"}


class Category(models.Model):
    name = models.CharField(max_length=60)

    class Meta:
        ordering = ("name",)
        verbose_name_plural = "categories"

    def __str__(self) -> str:
        return str(self.name)


class Product(models.Model):
    name = models.CharField(max_length=60)
    # The form requires these two. The table does not, so that a faulty form can save an empty product.
    category = models.ForeignKey(Category, models.PROTECT, null=True)
    price = models.DecimalField(max_digits=8, decimal_places=2, null=True)
    stock = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return str(self.name)


class Customer(models.Model):
    name = models.CharField(max_length=60)
    city = models.CharField(max_length=60, blank=True)
    email = models.EmailField(blank=True)

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return str(self.name)


class Order(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE)
    placed = models.DateField()
    status = models.CharField(max_length=10, choices=STATUSES)
    total = models.DecimalField(max_digits=8, decimal_places=2)

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"SO-{self.pk}"


class Invoice(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE)
    issued = models.DateField()

    class Meta:
        ordering = ("-id",)

    def __str__(self) -> str:
        return f"INV-{self.pk}"


class Line(models.Model):
    invoice = models.ForeignKey(Invoice, models.CASCADE, related_name="lines")
    description = models.CharField(max_length=60)
    quantity = models.PositiveIntegerField()
    unit_price = models.DecimalField(max_digits=8, decimal_places=2)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return str(self.description)

    def amount(self) -> Decimal | None:
        return Decimal(self.quantity * self.unit_price) if self.pk else None
