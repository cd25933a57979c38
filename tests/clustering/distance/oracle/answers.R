# Writes answers.json from R's cluster package: Rscript answers.R, in this folder.
library(cluster)
people <- read.csv("people.csv", na.strings = "", stringsAsFactors = TRUE)
people$rating <- ordered(people$rating, c("low", "medium", "high"))
points <- read.csv("points.csv")
gower <- daisy(people, "gower")
costs <- function(d) sapply(1:6, function(k) pam(d, k)$objective[["swap"]] * attr(d, "Size"))
three <- pam(gower, 3)
answers <- list(
  gower = gower,
  weighted_gower = daisy(people, "gower", weights = c(2, 0.5, 1, 3, 1)),
  jaccard = dist(read.csv("baskets.csv"), "binary"),
  gower_pam_costs = costs(gower),
  euclidean_pam_costs = costs(dist(points)),
  manhattan_pam_costs = costs(dist(points, "manhattan")),
  four_medoids = sort(pam(points, 4)$id.med) - 1,
  gower_pam_labels = three$clustering,
  gower_pam_silhouette = three$silinfo$avg.width
)
numbers <- sapply(answers, function(x) paste(signif(as.vector(x), 12), collapse = ", "))
writeLines(c("{", paste0('"', names(answers), '": [', numbers, "]", collapse = ",\n"), "}"), "answers.json")
