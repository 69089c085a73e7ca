//! What are the methods, the metrics and the intervals, and whose are they?

use super::Writer;
use crate::methods::Method;
use crate::report::document::{Block, Section};
use crate::report::language::say;
use crate::report::references::{COHEN, WILSON, ZHANG_AND_ZHOU, reference_list};

impl Writer<'_> {
    pub(super) fn methods(&self) -> Section {
        let mut paragraphs: Vec<String> = self.methods_compared().map(|method| self.describe(method)).collect();
        paragraphs.extend([self.glossary(), self.intervals()]);
        let title = say!(self.language, "Methods and metrics", "方法与评价指标");
        Section { title, blocks: paragraphs.into_iter().map(Block::Paragraph).collect() }
    }

    pub(super) fn references(&self, has_coders: bool) -> Section {
        let language = self.language;
        let mut references = Vec::new();
        if self.methods_compared().any(|method| matches!(method, Method::Aml | Method::Bml)) {
            references.push(say!(
                language,
                "邢娟韬, 白金牛 [Xing, J., & Bai, J.] (2020). [An improved ML-KNN algorithm, applied to Weibo posts]. \
                 科技创新与应用, 2020(9). Article number 2095-2945(2020)09-0025-03.",
                "邢娟韬, 白金牛 (2020). [改进的 ML-KNN 算法及其在微博文本上的实验]. 科技创新与应用, 2020(9). \
                 文章编号 2095-2945(2020)09-0025-03.",
            ));
        }
        references.extend(has_coders.then(|| COHEN.into()));
        references.extend([WILSON.into(), ZHANG_AND_ZHOU.into()]);
        reference_list(language, &references)
    }

    fn methods_compared(&self) -> impl Iterator<Item = Method> {
        let compared = &self.findings.compared;
        Method::ALL
            .iter()
            .copied()
            .filter(|&method| compared.iter().any(|one| one.outcome.parameters.method() == method))
    }

    fn describe(&self, method: Method) -> String {
        let language = self.language;
        match method {
            Method::Fused => say!(
                language,
                "fused, weitag's default, blends a linear SVM, naive Bayes and a Gaussian-weighted vote of the k \
                 nearest rows into a probability for each label, by a logistic regression that is fitted on \
                 held-out training rows.",
                "fused 是 weitag 的默认方法：在留出的训练样本上拟合逻辑回归，把线性 SVM、朴素贝叶斯和 k 个近邻的高斯加权投票\
                 融合为各标签的概率。",
            ),
            Method::Aml => say!(
                language,
                "aml is the improved ML-KNN of Xing and Bai (2020), “the paper” of this report. k-means splits the \
                 training rows into r clusters and the rows to tag into t, and each of the latter is tagged from the \
                 nearest training cluster alone. A label's score is w times whether the nearest neighbour has it, \
                 plus 1 − w times ML-KNN's posterior, where w = a · exp(−d² / 2c²) for a neighbour at the distance \
                 d. Unless it is marked uncapped, weitag holds w to 0.99, past which the ranking would reverse.",
                "aml 是邢娟韬和白金牛（2020）提出的改进 ML-KNN，本报告中的“论文”即指该文。它用 k-means 把训练样本聚为 r 个簇、\
                 待标注样本聚为 t 个簇，每个待标注簇只依据最近的训练簇做标注。标签得分为 w ×（最近邻是否有该标签）+（1 − w）× \
                 ML-KNN 后验概率，其中 w = a · exp(−d² / 2c²)，d 为到最近邻的距离。w 超过 1 会使排序颠倒，因此除标明 uncapped \
                 者外，weitag 把 w 限制在 0.99 以内。",
            ),
            Method::Bml => say!(
                language,
                "bml is weitag's reconstruction of the other baseline of Xing and Bai (2020): ML-KNN with the fixed \
                 weight 1/k for the nearest neighbour, and no clustering.",
                "bml 是 weitag 对邢娟韬和白金牛（2020）所用另一基线方法的重建，即最近邻权重固定为 1/k、不做聚类的 ML-KNN。",
            ),
            Method::MlKnn => say!(
                language,
                "mlknn is ML-KNN (Zhang and Zhou, 2007): each label's posterior probability, given how many of the k \
                 nearest training rows have it.",
                "mlknn 即 ML-KNN（Zhang 和 Zhou，2007）：根据 k 个近邻中有多少条带有某标签，计算该标签的后验概率。",
            ),
            Method::Knn => say!(
                language,
                "knn scores each label by the share of the k nearest training rows that have it.",
                "knn 以 k 个近邻中带有某标签的比例作为该标签的得分。",
            ),
        }
    }

    fn glossary(&self) -> String {
        say!(
            self.language,
            "The first five metrics are those of Zhang and Zhou (2007); ↑ marks where higher is better, ↓ lower. \
             Hamming loss is the share of (row, label) pairs decided wrongly; one-error, the share of rows whose top \
             label is wrong; coverage, the rank of the last true label, minus 1; ranking loss, the share of (true, \
             false) label pairs in the wrong order; average precision, the share of true labels among those ranked \
             at or above each true one. Micro-F1 is the F1 of all pairs together, and macro-F1 the mean F1 of the \
             labels that are true or given somewhere. n/a: the rows do not define the figure.",
            "前五项指标沿用 Zhang 和 Zhou（2007）的定义，↑ 表示越大越好，↓ 表示越小越好。汉明损失是判断错误的（样本，标签）对\
             所占的比例；1-错误率是首位标签有误的样本比例；覆盖率是排名最靠后的真实标签的名次减 1；排序损失是真实标签排在无关标签\
             之后的标签对比例；平均精度是截至每个真实标签的名次，真实标签所占比例的均值。微平均 F1 汇总全部（样本，标签）对计算；\
             宏平均 F1 是在标注或预测中出现过的各标签 F1 的均值。n/a 表示该指标在这些样本上没有定义。",
        )
    }

    fn intervals(&self) -> String {
        say!(
            self.language,
            "The intervals of precision, recall and F1 over all measured rows are Wilson's (1927), widened as far as \
             the labels of one post and of its near copies go right or wrong together. The other intervals and error \
             bars are ± 1.96 standard errors of 1,000 bootstrap resamples, the same for every method. All take the \
             measured rows for a random sample. None covers the luck of the training rows, or is corrected for the \
             number of comparisons.",
            "汇总全部受测样本所得的精确率、召回率和 F1 采用 Wilson（1927）区间，并按同一条样本及其近似重复样本内部的相关程度\
             加宽。其余置信区间和误差线为估计值 ± 1.96 倍标准误，标准误由 1000 次自助法（bootstrap）重抽样得到，各方法使用相同的\
             重抽样。所有区间均假定受测样本是随机样本，不包含训练样本带来的随机性，也未做多重比较校正。",
        )
    }
}
