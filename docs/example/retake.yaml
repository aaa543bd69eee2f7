serve: shop
